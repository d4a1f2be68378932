#include "tools/tprof/diagnosis/compare/region_times.h"

#include "common/base/sort.h"
#include "common/base/text.h"
#include "tools/tprof/topics/profile/sampled/stacks.h"

#include <string.h>

struct open_call {
    uint32_t region;
    enum call_kind kind;
};

struct reading {
    const enum call_kind *kinds;
    struct thread_regions thread;
    struct map index;
    ARRAY(struct open_call) calls; /* by depth, from 1 */
};

enum call_kind call_kind_of(const struct function *function)
{
    const char *name = function->name;

    if (function->role == OTF2_REGION_ROLE_FILE_IO ||
        function->role == OTF2_REGION_ROLE_FILE_IO_METADATA)
        return CALL_IO;
    if (function->paradigm == OTF2_PARADIGM_MPI) {
        if (starts_with(name, "MPI_File_"))
            return CALL_IO;
        return strcmp(name, "MPI_Init") == 0 || strcmp(name, "MPI_Init_thread") == 0 ||
                       strcmp(name, "MPI_Finalize") == 0
                   ? CALL_START_UP
                   : CALL_MPI;
    }
    if (function->paradigm == OTF2_PARADIGM_OPENMP || function->paradigm == OTF2_PARADIGM_PTHREAD)
        return is_leaf_call(function) ? CALL_THREAD_WAIT : CALL_WORK;
    return CALL_WORK;
}

static void *create(const struct trace *trace)
{
    struct region_times *result = xcalloc(1, sizeof *result);

    result->threads.count = trace->locations.count;
    result->threads.items = xcalloc(trace->locations.count, sizeof *result->threads.items);
    result->kinds = xcalloc(trace->functions.count, sizeof *result->kinds);
    for (size_t i = 0; i < trace->functions.count; i++)
        result->kinds[i] = call_kind_of(&trace->functions.items[i]);
    return result;
}

static void *begin(void *result, const struct cursor *at)
{
    if (at->location->kind == LOCATION_METRIC)
        return NULL;

    struct reading *reading = xcalloc(1, sizeof *reading);

    reading->kinds = ((const struct region_times *)result)->kinds;
    *ARRAY_ADD(reading->calls) = (struct open_call){NONE, CALL_WORK};
    return reading;
}

static void enter(void *local, const struct cursor *at, const struct frame *frame)
{
    struct reading *reading = local;
    const struct function *function = &at->trace->functions.items[frame->function];
    struct open_call call = ARRAY_RESERVE(reading->calls, at->depth + 1)[at->depth - 1];

    if (call.kind == CALL_WORK || call.kind == CALL_THREAD_WAIT)
        call.kind = reading->kinds[frame->function];
    if (function->paradigm == OTF2_PARADIGM_OPENMP && function->role == OTF2_REGION_ROLE_PARALLEL)
        call.region = frame->function;
    reading->calls.items[at->depth] = call;
}

static void leave(void *local, const struct cursor *at, const struct frame *frame)
{
    struct reading *reading = local;
    struct thread_regions *thread = &reading->thread;
    struct open_call call = reading->calls.items[at->depth];
    uint32_t index = map_number(&reading->index, map_key(call.region, frame->function));
    uint64_t own = at->time - frame->enter - frame->children;

    if (index == thread->times.count)
        *ARRAY_ADD(thread->times) = (struct region_time){call.region, frame->function, 0, 0};
    thread->times.items[index].calls += frame->calls;
    thread->times.items[index].ticks += own;
    (call.region == NONE ? thread->alone : thread->in_teams)[call.kind] += own;
}

static void merge(void *result, void *local, const struct cursor *at)
{
    struct reading *reading = local;

    ((struct region_times *)result)->threads.items[at->index] = reading->thread;
    map_free(&reading->index);
    free(reading->calls.items);
    free(reading);
}

static void destroy(void *state)
{
    struct region_times *result = state;

    EACH (thread, result->threads)
        free(thread->times.items);
    free(result->threads.items);
    free(result->kinds);
    free(result);
}

const struct analysis region_times_analysis = {
    .create = create,
    .begin = begin,
    .enter = enter,
    .leave = leave,
    .merge = merge,
    .destroy = destroy,
};
