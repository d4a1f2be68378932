#include "tools/tprof/diagnosis/course.h"

#include "common/base/sort.h"
#include "common/format/usage.h"
#include "tools/tprof/diagnosis/readings.h"
#include "tools/tprof/reader/summed.h"

#include <math.h>
#include <string.h>

#define MAX_EVEN_SLICES 64
/* Less than this part of a slice, left at the end, goes to the slice before. */
#define SLIVER 0.001
/* A slice without a reading of memory repeats the one before, unless that is older than this part
 * of the run and than this time. The watcher has then missed some. */
#define RSS_REACH_PART 16
#define RSS_REACH_SECONDS 0.1
#define KIB 1024

/* What a function is. Each of these counts its open calls. */
enum trait {
    IS_MPI,
    IS_IO,
    IS_PARALLEL,
    TRAITS
};

struct course_state {
    struct course course; /* first, so that a pointer to the state is one to the result */
    uint8_t *traits;      /* by function, a bit for each */
};

struct thread_course {
    const struct course_state *state;
    uint64_t (*ticks)[COURSE_PARTS]; /* by slice */
    size_t slice;
    uint64_t since;
    uint32_t open[TRAITS];
    bool has_begun, is_paused;
};

static void add_slice(struct course *course, uint64_t begin, uint64_t end)
{
    *ARRAY_ADD(course->slices) = (struct course_slice){
        begin, end, .least_mpi.rank = NONE, .most_mpi.rank = NONE, .most_rss.rank = NONE};
}

/* The least of 1, 2, 5, 10, 20 and so on, in seconds, that is at least `least`. */
static double round_step(double least)
{
    double power = pow(10, floor(log10(least)));

    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static void add_even_slices(struct course *course, const struct trace *trace)
{
    double rate = (double)trace->ticks_per_second, length = fmin((double)trace->length, 0x1p63);
    double from = fmin(round(trace->view.from * rate), length);
    double to = trace->view.to > 0 ? fmin(round(trace->view.to * rate), length) : length;
    double step = rate * round_step(fmax((to - from) / MAX_EVEN_SLICES, 1) / rate);
    int count = from < to ? (int)ceil((to - from - 0.5) / step - SLIVER) ?: 1 : 0;

    for (int i = 0; i < count; i++)
        add_slice(course, (uint64_t)(from + round(i * step)),
                  (uint64_t)(i + 1 < count ? from + round((i + 1) * step) : to));
}

static void *create(const struct trace *trace)
{
    struct course_state *state = xcalloc(1, sizeof *state);
    struct stretches slices = trace_slices(trace);

    state->traits = xcalloc(trace->functions.count + 1, 1);
    for (size_t i = 0; i < trace->functions.count; i++) {
        const struct function *function = &trace->functions.items[i];
        bool is_io = function->role == OTF2_REGION_ROLE_FILE_IO ||
                     function->role == OTF2_REGION_ROLE_FILE_IO_METADATA;

        state->traits[i] = (function->paradigm == OTF2_PARADIGM_MPI) << IS_MPI | is_io << IS_IO |
                           (function->role == OTF2_REGION_ROLE_PARALLEL) << IS_PARALLEL;
    }
    if (!trace_reads_totals(trace))
        add_even_slices(&state->course, trace);
    else
        EACH (slice, slices)
            add_slice(&state->course, slice->begin, slice->end);
    return state;
}

static void *begin(void *result, const struct cursor *at)
{
    const struct course_state *state = result;

    if (at->location->kind != LOCATION_THREAD || state->course.slices.count == 0 ||
        !is_selected_rank(&at->trace->processes.items[at->location->process]))
        return NULL;

    struct thread_course *thread = xcalloc(1, sizeof *thread);

    thread->state = state;
    thread->ticks = xcalloc(state->course.slices.count, sizeof *thread->ticks);
    return thread;
}

static enum course_part part_of(const struct thread_course *thread)
{
    if (thread->is_paused)
        return COURSE_PAUSED;
    if (thread->open[IS_IO] > 0)
        return thread->open[IS_MPI] > 0 ? COURSE_MPI_IO : COURSE_IO;
    if (thread->open[IS_MPI] > 0)
        return COURSE_MPI;
    return thread->open[IS_PARALLEL] > 0 ? COURSE_OPENMP : COURSE_OTHER;
}

/* Moves on to the slice that has `time`, or to the last. Returns the end of that slice's time. */
static uint64_t seek_slice(struct thread_course *thread, uint64_t time)
{
    const struct course *course = &thread->state->course;

    for (; thread->slice + 1 < course->slices.count; thread->slice++)
        if (time < course->slices.items[thread->slice].end)
            return course->slices.items[thread->slice].end;
    return UINT64_MAX;
}

/* Accounts for the time up to the cursor. The times of totals are made up, so all of theirs goes to
 * the slice that they named. */
static void advance(struct thread_course *thread, const struct cursor *at)
{
    while (thread->has_begun && thread->since < at->time) {
        uint64_t end = at->is_summed ? UINT64_MAX : seek_slice(thread, thread->since);

        end = end < at->time ? end : at->time;
        thread->ticks[thread->slice][part_of(thread)] +=
            cursor_time_in_view(at, thread->since, end);
        thread->since = end;
    }
    thread->has_begun = true;
    thread->since = at->time;
}

static void count_call(struct thread_course *thread, const struct cursor *at,
                       const struct frame *frame, int change)
{
    unsigned traits = thread->state->traits[frame->function];

    if (traits == 0 && thread->has_begun)
        return;
    advance(thread, at);
    for (int trait = 0; trait < TRAITS; trait++)
        thread->open[trait] += traits >> trait & 1 ? change : 0;
}

static void enter(void *thread, const struct cursor *at, const struct frame *frame)
{
    count_call(thread, at, frame, 1);
}

static void leave(void *thread, const struct cursor *at, const struct frame *frame)
{
    count_call(thread, at, frame, -1);
}

static void see_event(void *local, const struct cursor *at, const struct event *event)
{
    struct thread_course *thread = local;

    if (event->kind == EVENT_SUM)
        return;
    advance(thread, at);
    if (event->kind == EVENT_SLICE)
        seek_slice(thread, event->slice.begin / 2 + event->slice.end / 2);
    else if (event->kind == EVENT_PAUSE || event->kind == EVENT_RESUME)
        thread->is_paused = event->kind == EVENT_PAUSE;
}

static bool has_run(const uint64_t ticks[COURSE_PARTS])
{
    static const uint64_t NOTHING[COURSE_PARTS];

    return memcmp(ticks, NOTHING, sizeof NOTHING) != 0;
}

static void add_rss(struct course *course, const struct thread_course *main,
                    const struct cursor *at)
{
    const struct trace *trace = at->trace;
    const struct process *process = &trace->processes.items[at->location->process];
    struct readings reader = {property_text(&process->properties, PROPERTY_RSS_READINGS) ?: "",
                              at->location->found.first, 0};
    double reach = fmax((double)trace->length / RSS_REACH_PART,
                        RSS_REACH_SECONDS * (double)trace->ticks_per_second);
    struct reading latest = {0}, next = next_reading(&reader, trace);

    for (size_t i = 0; i < course->slices.count; i++) {
        struct course_slice *slice = &course->slices.items[i];
        struct reading highest = {0};

        for (; next.time < slice->end; next = next_reading(&reader, trace)) {
            latest = next;
            if (next.time >= slice->begin && next.value > highest.value)
                highest = next;
        }
        if (highest.value == 0 && (double)(slice->begin - latest.time) <= reach)
            highest = latest;
        if (highest.value == 0 || !has_run(main->ticks[i]))
            continue;
        slice->rss_sum += (double)(KIB * highest.value);
        slice->rss_ranks++;
        if (KIB * highest.value > slice->most_rss.value) {
            slice->most_rss = (struct course_extreme){KIB * highest.value, process->rank};
            slice->rss_time = highest.time;
        }
    }
}

static void compare_mpi(struct course_slice *slice, struct course_extreme own)
{
    if (slice->least_mpi.rank == NONE || own.value < slice->least_mpi.value)
        slice->least_mpi = own;
    if (slice->most_mpi.rank == NONE || own.value > slice->most_mpi.value)
        slice->most_mpi = own;
}

static void merge(void *result, void *local, const struct cursor *at)
{
    struct course *course = result;
    struct thread_course *thread = local;
    bool is_main = at->location->thread == 0;

    advance(thread, at);
    for (size_t i = 0; i < course->slices.count; i++) {
        struct course_slice *slice = &course->slices.items[i];

        for (int part = 0; part < COURSE_PARTS; part++)
            (is_main ? slice->main : slice->others)[part] += thread->ticks[i][part];
        if (is_main && has_run(thread->ticks[i]))
            compare_mpi(slice,
                        (struct course_extreme){thread->ticks[i][COURSE_MPI], at->location->rank});
    }
    if (is_main)
        add_rss(course, thread, at);
    free(thread->ticks);
    free(thread);
}

/* Drops the slices of totals that lie outside the view. */
static void finish(void *result, const struct trace *trace)
{
    struct course *course = result;
    struct rounding view = trace_rounding(trace);
    size_t kept = 0;

    if (!trace_reads_totals(trace))
        return;
    EACH (slice, course->slices)
        if (slice->end > view.from && slice->begin < view.to)
            course->slices.items[kept++] = *slice;
    course->slices.count = kept;
}

static void destroy(void *result)
{
    struct course_state *state = result;

    free(state->course.slices.items);
    free(state->traits);
    free(state);
}

double course_detail_share(const struct trace *trace, const struct course_slice *slice)
{
    struct stretches windows = trace_windows(trace);
    uint64_t ticks = 0;

    EACH (window, windows) {
        uint64_t begin = window->begin > slice->begin ? window->begin : slice->begin;
        uint64_t end = window->end < slice->end ? window->end : slice->end;

        ticks += end > begin ? end - begin : 0;
    }
    return trace_reads_totals(trace) ? (double)ticks / (double)(slice->end - slice->begin) : 1;
}

/* It cuts times to the view itself, since a pause may have begun before the view. */
const struct analysis course_analysis = {
    .reads = READS_SLICES,
    .events = EVENTS_PROGRAM | EVENTS_SUMS,
    .sees_all = true,
    .create = create,
    .begin = begin,
    .enter = enter,
    .leave = leave,
    .event = see_event,
    .merge = merge,
    .finish = finish,
    .destroy = destroy,
};
