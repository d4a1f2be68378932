/* Walks the critical path back from the window's end: at the end of each wait it jumps to the
 * thread that caused it. */
#include "tools/tprof/diagnosis/waits/estimate.h"

#include "common/base/bounds.h"

#include <math.h>

/* How many of a thread's calls and ops the walk has still ahead. */
struct ahead {
    size_t calls, ops;
};

static uint32_t leader_at(const struct mpi_run *run, uint64_t time)
{
    return run->estimate->surveys[slice_at(run->estimate->slices, time)].leader;
}

static const struct mpi_thread *first_thread_of(const struct mpi_run *run, uint32_t rank)
{
    EACH (thread, run->threads)
        if (thread->rank == rank)
            return thread;
    return run->threads.items;
}

/* In an estimate, a call whose waits are not known is taken to wait for the slice's leader. The
 * leader's own is left out of the path: it waits for itself, and `*skips_to` becomes its entry. */
static struct wait unknown_wait(const struct mpi_run *run, const struct mpi_thread *thread,
                                const struct mpi_call *call, uint64_t *skips_to)
{
    uint64_t leave = call_leave(thread, call);
    uint32_t leader = leader_at(run, leave);
    const struct mpi_thread *late = thread->rank != leader ? first_thread_of(run, leader) : thread;

    if (late == thread)
        *skips_to = call->enter;
    return (struct wait){.end = leave, .late.thread = (struct mpi_thread *)late};
}

/* Moves back to the thread's latest wait that begins before `time`. It has no `late.thread` if
 * there is none. */
static struct wait previous_wait(const struct mpi_run *run, const struct mpi_thread *thread,
                                 struct ahead *ahead, uint64_t time, uint64_t *skips_to)
{
    while (ahead->calls > 0) {
        const struct mpi_call *call = &thread->calls.items[--ahead->calls];
        size_t end = ahead->ops;

        while (ahead->ops > 0 && thread->ops.items[ahead->ops - 1].call == ahead->calls)
            ahead->ops--;
        if (call->enter >= time)
            continue;
        if (run->waits.is_estimated && !is_sample(run, thread, call, ahead->ops, end))
            return unknown_wait(run, thread, call, skips_to);

        struct wait wait =
            ahead->ops < end ? wait_of(run, thread, ahead->ops, end) : (struct wait){0};

        if (wait.late.thread != NULL)
            return wait;
    }
    return (struct wait){0};
}

static uint64_t end_of(const struct mpi_run *run, const struct mpi_thread *thread)
{
    return thread->before_finalize != UINT64_MAX
               ? thread->before_finalize
               : run->trace->locations.items[thread->location].found.last;
}

/* The thread on which the critical path ends: of those that reach the end of the window, the one
 * that ends first. */
static const struct mpi_thread *last_thread(const struct mpi_run *run)
{
    const struct mpi_thread *last = run->threads.items;
    uint64_t end = run->waits.window.end;

    EACH (thread, run->threads) {
        if (thread->before_finalize == end)
            return thread;
        if (end_of(run, last) < end ? end_of(run, thread) > end_of(run, last)
                                    : end_of(run, thread) == end && end_of(run, last) > end)
            last = thread;
    }
    return last;
}

static void reverse(struct spans *spans)
{
    for (size_t i = 0; i < spans->count / 2; i++) {
        struct span other = spans->items[spans->count - 1 - i];

        spans->items[spans->count - 1 - i] = spans->items[i];
        spans->items[i] = other;
    }
}

/* Where the path leaves a window into a gap is not known. It is taken to be on the slice's leader,
 * and else finds its way at the first wait. */
static const struct mpi_thread *thread_at(const struct mpi_run *run, uint64_t end)
{
    return end == run->waits.window.end || run->estimate == NULL
               ? last_thread(run)
               : first_thread_of(run, leader_at(run, end));
}

static void walk_window(struct mpi_run *run, struct ahead *ahead, struct span window)
{
    struct waits *waits = &run->waits;
    const struct mpi_thread *threads = run->threads.items, *thread = thread_at(run, window.end);
    uint64_t time = window.end;

    while (time > window.begin) {
        struct ahead before = ahead[thread - threads];
        uint64_t skips_to = UINT64_MAX;
        struct wait wait = previous_wait(run, thread, &ahead[thread - threads], time, &skips_to);
        const struct mpi_thread *next = wait.late.thread;
        uint64_t begin = wait.end;

        /* Before a further thread began, the path is on an earlier thread of its rank. */
        if (next == NULL && thread > threads && thread[-1].rank == thread->rank) {
            begin = run->trace->locations.items[thread->location].found.first;
            for (next = thread; next > threads && next[-1].rank == thread->rank;)
                next--;
        }
        /* An earlier window may need this wait. */
        if (begin <= window.begin) {
            ahead[thread - threads] = before;
            begin = window.begin;
        }
        if (begin < time) {
            *ARRAY_ADD(waits->critical[thread->location]) = (struct span){begin, time};
            time = begin;
        }
        time = skips_to < time ? skips_to : time;
        thread = next != NULL ? next : thread;
    }
}

void walk_critical_path(struct mpi_run *run)
{
    struct ahead *ahead = xcalloc(run->threads.count, sizeof *ahead);

    for (size_t i = 0; i < run->threads.count; i++)
        ahead[i] =
            (struct ahead){run->threads.items[i].calls.count, run->threads.items[i].ops.count};
    for (size_t i = run->windows.count; i-- > 0;)
        walk_window(run, ahead, run->windows.items[i].span);
    EACH (each, run->threads)
        reverse(&run->waits.critical[each->location]);
    free(ahead);
}

static int by_function_time(const void *left, const void *right)
{
    const struct critical_row *a = left, *b = right;

    return COMPARE(b->time, a->time) ?: COMPARE(a->id, b->id);
}

static int by_path_time(const void *left, const void *right, void *trace)
{
    const struct critical_row *a = left, *b = right;

    return COMPARE(b->time, a->time) ?: trace_compare_paths(trace, a->id, b->id);
}

/* The estimates of the threads' parts need not add up. They are scaled to `length`, except that no
 * path gets more time than it has. */
static void fit_to_length(critical_rows paths, double length)
{
    double factor = 0, before;

    do {
        double left = length, scalable = 0;

        before = factor;
        EACH (path, paths) {
            bool is_full = (double)path->time * before > (double)path->all;

            left -= is_full ? (double)path->all : 0;
            scalable += is_full ? 0 : (double)path->time;
        }
        factor = scalable > 0 ? left / scalable : before;
    } while (factor > before);
    EACH (path, paths)
        path->time = least_of(path->all, scaled(path->time, factor));
}

void list_critical_path(struct mpi_run *run, critical_rows paths, size_t threads)
{
    const struct trace *trace = run->trace;
    struct waits *waits = &run->waits;
    struct critical_row *functions = xcalloc(trace->functions.count + 1, sizeof *functions);

    if (waits->is_estimated)
        fit_to_length(paths, waits->are_complete ? waits->length : 0);
    EACH (row, waits->rows)
        if (waits->places.items[row->place].path + 1 < paths.count)
            paths.items[waits->places.items[row->place].path + 1].mean -= (double)row->time;
    for (uint32_t i = 0; i < paths.count; i++) {
        struct critical_row row = {i - 1, paths.items[i].time,
                                   fmax(0, paths.items[i].mean) / (double)threads,
                                   paths.items[i].all};
        struct critical_row *sum = &functions[i > 0 ? trace_path(trace, row.id).function + 1 : 0];

        sum->time += row.time;
        sum->mean += row.mean;
        sum->all += row.all;
        if (row.time > 0)
            *ARRAY_ADD(waits->critical_paths) = row;
    }
    for (uint32_t i = 0; i <= trace->functions.count; i++)
        if (functions[i].time > 0)
            *ARRAY_ADD(waits->critical_functions) = (struct critical_row){
                i - 1, functions[i].time, functions[i].mean, functions[i].all};
    SORT_WITH(waits->critical_paths, by_path_time, trace);
    SORT(waits->critical_functions, by_function_time);
    free(functions);
}
