#include "tools/tprof/web/first_calls.h"

#include "common/base/sort.h"
#include "tools/tprof/output/report.h"
#include "tools/tprof/reader/analysis.h"

#include <string.h>

struct found_call {
    uint64_t from, to;
    uint32_t location, function, path, depth;
};

struct call_list {
    ARRAY(struct found_call) kept;
    uint64_t total; /* with those that are not kept */
    bool is_full;   /* the first `most` are in order, so a call after them is not needed */
};

struct first_calls {
    const struct trace *trace;
    struct timeline_window window;
    struct call_search search;
    bool *is_wanted;         /* by function */
    struct call_list *lists; /* by function */
};

struct thread_calls {
    const struct first_calls *all;
    uint64_t from;    /* the earliest beginning on this location */
    uint64_t *counts; /* by function */
    ARRAY(struct found_call) kept;
    ARRAY(size_t) open; /* those of `kept` that have not been left */
};

static void *begin(void *result, const struct cursor *at)
{
    const struct first_calls *all = result;

    if (!window_has_row(&all->window, at->trace, at->index))
        return NULL;

    struct thread_calls thread = {.all = all,
                                  .from = all->search.from + (at->index < all->search.location),
                                  .counts = xcalloc(at->trace->functions.count, sizeof(uint64_t))};

    return xmemdup(&thread, sizeof thread);
}

static void enter(void *local, const struct cursor *at, const struct frame *frame)
{
    struct thread_calls *thread = local;

    if (at->time < thread->from || !thread->all->is_wanted[frame->function] ||
        thread->counts[frame->function]++ >= thread->all->search.most)
        return;
    *ARRAY_ADD(thread->open) = thread->kept.count;
    *ARRAY_ADD(thread->kept) =
        (struct found_call){at->time, at->time, at->index, frame->function, frame->path, at->depth};
}

static void leave(void *local, const struct cursor *at, const struct frame *frame)
{
    struct thread_calls *thread = local;

    (void)frame;
    if (thread->open.count == 0)
        return;

    struct found_call *call = &thread->kept.items[thread->open.items[thread->open.count - 1]];

    if (call->depth == at->depth) {
        call->to = at->time;
        thread->open.count--;
    }
}

static int in_order(const void *left, const void *right)
{
    const struct found_call *a = left, *b = right;

    return COMPARE(a->from, b->from)           ?:
           COMPARE(a->location, b->location) ?:
           COMPARE(b->to, a->to)               ?:
                                               COMPARE(a->depth, b->depth);
}

static void trim(struct call_list *list, size_t most)
{
    SORT(list->kept, in_order);
    list->is_full = list->kept.count >= most;
    if (list->is_full)
        list->kept.count = most;
}

static void keep(struct call_list *list, const struct found_call *call, size_t most)
{
    if (list->is_full && in_order(call, &list->kept.items[most - 1]) > 0)
        return;
    *ARRAY_ADD(list->kept) = *call;
    if (list->kept.count == 2 * most)
        trim(list, most);
}

static void merge(void *result, void *local, const struct cursor *at)
{
    struct first_calls *all = result;
    struct thread_calls *thread = local;

    (void)at;
    EACH (call, thread->kept) {
        all->lists[call->function].total += thread->counts[call->function];
        thread->counts[call->function] = 0;
        keep(&all->lists[call->function], call, all->search.most);
    }
    free(thread->counts);
    free(thread->kept.items);
    free(thread->open.items);
    free(thread);
}

static const struct analysis first_calls_analysis = {.reads = READS_EVENTS,
                                                     .needs_paths = true,
                                                     .begin = begin,
                                                     .enter = enter,
                                                     .leave = leave,
                                                     .merge = merge};

struct first_calls *first_calls_want(struct trace *trace, struct timeline_window window,
                                     struct call_search search)
{
    size_t functions = trace->functions.count;
    struct first_calls *all = xcalloc(1, sizeof *all);

    *all = (struct first_calls){trace, window, search, xcalloc(functions, sizeof(bool)),
                                xcalloc(functions, sizeof(struct call_list))};
    for (size_t i = 0; i < functions; i++)
        all->is_wanted[i] = strcasestr(trace->functions.items[i].name, search.name ?: "") != NULL;
    trace_want_into(trace, &first_calls_analysis, all);
    return all;
}

void first_calls_free(struct first_calls *calls)
{
    if (calls == NULL)
        return;
    for (size_t i = 0; i < calls->trace->functions.count; i++)
        free(calls->lists[i].kept.items);
    free(calls->lists);
    free(calls->is_wanted);
    free(calls);
}

static json_t *list_json(const struct call_list *list, struct path_list *paths)
{
    json_t *items = json_array();
    uint64_t previous = 0;

    EACH (call, list->kept) {
        const uint64_t numbers[] = {call->location, number_path(paths, call->path),
                                    call->from - previous, call->to - call->from};

        for (size_t i = 0; i < COUNT_OF(numbers); i++)
            json_array_append_new(items, cell_count(numbers[i]));
        previous = call->from;
    }
    return json_pack("{so so}", "total", cell_count(list->total), "items", items);
}

uint32_t add_first_calls(json_t *list, struct first_calls *calls, struct path_list *paths,
                         size_t functions)
{
    uint32_t left_out = 0;

    for (size_t i = 0; i < calls->trace->functions.count; i++) {
        trim(&calls->lists[i], calls->search.most);
        if (calls->lists[i].total > 0 && json_array_size(list) < functions)
            json_array_append_new(list, list_json(&calls->lists[i], paths));
        else
            left_out += calls->lists[i].total > 0;
    }
    return left_out;
}

json_t *first_calls_in_order(struct first_calls *calls)
{
    struct call_list all = {0};
    json_t *items = json_array();

    for (size_t i = 0; i < calls->trace->functions.count; i++) {
        all.total += calls->lists[i].total;
        EACH (call, calls->lists[i].kept)
            keep(&all, call, calls->search.most);
    }
    trim(&all, calls->search.most);
    EACH (call, all.kept)
        json_array_append_new(items,
                              json_pack("{so so so}", "location", cell_id(call->location), "from",
                                        cell_count(call->from), "to", cell_count(call->to)));
    free(all.kept.items);
    return json_pack("{so so}", "total", cell_count(all.total), "calls", items);
}
