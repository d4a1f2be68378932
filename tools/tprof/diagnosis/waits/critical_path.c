/* Walks the critical path back from the window's end: at the end of each wait it jumps to the
 * thread that caused it. */
#include "tools/tprof/diagnosis/waits/calls.h"

#include <math.h>

/* Moves `*ops`, the number of the thread's ops that are still ahead, back to its latest wait that
 * begins before `time`. The wait has no `late.thread` if there is none. */
static struct wait previous_wait(const struct mpi_run *run, const struct mpi_thread *thread,
                                 size_t *ops, uint64_t time)
{
    while (*ops > 0) {
        size_t end = *ops;
        uint32_t call = thread->ops.items[end - 1].call;

        while (*ops > 0 && thread->ops.items[*ops - 1].call == call)
            --*ops;
        if (thread->calls.items[call].enter >= time)
            continue;

        struct wait wait = wait_of(run, thread, *ops, end);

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

void walk_critical_path(struct mpi_run *run)
{
    struct waits *waits = &run->waits;
    size_t *ahead = xcalloc(run->threads.count, sizeof *ahead);
    const struct mpi_thread *threads = run->threads.items, *thread = last_thread(run);
    uint64_t time = waits->window.end;

    for (size_t i = 0; i < run->threads.count; i++)
        ahead[i] = threads[i].ops.count;
    while (time > waits->window.begin) {
        struct wait wait = previous_wait(run, thread, &ahead[thread - threads], time);
        const struct mpi_thread *next = wait.late.thread;
        uint64_t begin = wait.end;

        /* Before a further thread began, the path is on an earlier thread of its rank. */
        if (next == NULL && thread > threads && thread[-1].rank == thread->rank) {
            begin = run->trace->locations.items[thread->location].found.first;
            for (next = thread; next > threads && next[-1].rank == thread->rank;)
                next--;
        }
        begin = begin > waits->window.begin ? begin : waits->window.begin;
        if (begin < time) {
            *ARRAY_ADD(waits->critical[thread->location]) = (struct span){begin, time};
            time = begin;
        }
        thread = next != NULL ? next : thread;
    }
    EACH (each, run->threads)
        reverse(&waits->critical[each->location]);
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

void list_critical_path(struct mpi_run *run, critical_rows paths, size_t threads)
{
    const struct trace *trace = run->trace;
    struct waits *waits = &run->waits;
    struct critical_row *functions = xcalloc(trace->functions.count + 1, sizeof *functions);

    EACH (row, waits->rows)
        if (waits->places.items[row->place].path + 1 < paths.count)
            paths.items[waits->places.items[row->place].path + 1].mean -= (double)row->time;
    for (uint32_t i = 0; i < paths.count; i++) {
        struct critical_row row = {i - 1, paths.items[i].time,
                                   fmax(0, paths.items[i].mean) / (double)threads};
        struct critical_row *sum = &functions[i > 0 ? trace_path(trace, row.id).function + 1 : 0];

        sum->time += row.time;
        sum->mean += row.mean;
        if (row.time > 0)
            *ARRAY_ADD(waits->critical_paths) = row;
    }
    for (uint32_t i = 0; i <= trace->functions.count; i++)
        if (functions[i].time > 0)
            *ARRAY_ADD(waits->critical_functions) =
                (struct critical_row){i - 1, functions[i].time, functions[i].mean};
    SORT_WITH(waits->critical_paths, by_path_time, trace);
    SORT(waits->critical_functions, by_function_time);
    free(functions);
}
