#include "tools/tprof/export/tau/messages.h"

#include "common/base/map.h"
#include "common/base/sort.h"
#include "tools/tprof/reader/paths.h"
#include "tools/tprof/reader/summed.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* The sums are negative for messages that were taken back. */
struct sizes {
    long double count, bytes, squares;
    uint64_t least, most;
};

#define NO_SIZES ((struct sizes){.least = UINT64_MAX})

struct sends {
    uint32_t peer, path; /* the path may be NONE */
    struct sizes sizes;
};

struct send_table {
    struct map index;
    ARRAY(struct sends) rows;
};

/* A non-blocking send, which counts once it can no longer be cancelled. */
struct open_send {
    struct request_key {
        uint64_t process, request;
    } key;
    uint32_t peer, path;
    uint64_t bytes;
};

struct thread_sends {
    struct send_table table;
    struct map open_index; /* by request */
    ARRAY(struct open_send) open;
    ARRAY(struct request_key) cancelled; /* those that the thread did not start as sends */
    bool is_approximate;
};

struct all_sends {
    struct tau_messages messages;
    ARRAY(struct send_table) processes;
    ARRAY(struct open_send) open;
    struct intern cancelled;
};

static void add_sizes(struct sizes *sum, const struct sizes *part)
{
    sum->count += part->count;
    sum->bytes += part->bytes;
    sum->squares += part->squares;
    sum->least = part->least < sum->least ? part->least : sum->least;
    sum->most = part->most > sum->most ? part->most : sum->most;
}

static void add_sends(struct send_table *table, uint32_t peer, uint32_t path, struct sizes sizes)
{
    uint32_t row = map_number(&table->index, map_key(peer, path));

    if (row == table->rows.count)
        *ARRAY_ADD(table->rows) = (struct sends){peer, path, NO_SIZES};
    add_sizes(&table->rows.items[row].sizes, &sizes);
}

static void free_table(struct send_table *table)
{
    map_free(&table->index);
    free(table->rows.items);
}

static void count_send(struct send_table *table, const struct open_send *send)
{
    long double bytes = send->bytes;

    add_sends(table, send->peer, send->path,
              (struct sizes){1, bytes, bytes * bytes, send->bytes, send->bytes});
}

/* Returns false if the request is no open send of this thread. */
static bool end_send(struct thread_sends *thread, uint64_t request, bool was_sent)
{
    uint32_t at = map_take(&thread->open_index, request);

    if (at == MAP_ABSENT)
        return false;
    if (was_sent)
        count_send(&thread->table, &thread->open.items[at]);
    if (at < --thread->open.count) {
        thread->open.items[at] = thread->open.items[thread->open.count];
        map_set(&thread->open_index, thread->open.items[at].key.request, at);
    }
    return true;
}

static struct sizes sizes_of_row(const struct totals_row *row)
{
    const struct totals_values *values = &row->values;
    struct sizes sizes = {values->count, values->bytes,
                          ldexpl(values->ticks, (int)totals_square_shift(row->variant)),
                          values->least, values->most};

    /* An older result has only the mean of each size class. */
    if (sizes.least > sizes.most)
        sizes.least = sizes.most = values->bytes / values->count;
    if (sizes.least == sizes.most)
        sizes.squares = sizes.bytes * sizes.bytes / sizes.count;
    return sizes;
}

static void count_row(struct thread_sends *thread, const struct cursor *at, uint32_t path,
                      const struct totals_row *row)
{
    if ((row->kind != TOTALS_SENT && row->kind != TOTALS_CANCELLED) || row->values.count == 0 ||
        row->variant > totals_size_class(UINT64_MAX))
        return;

    uint32_t comm = cursor_sum_index(at, TOTALS_MAP_COMM, row->id);
    uint32_t peer = comm != NONE && at->trace->comms.items[comm].paradigm == OTF2_PARADIGM_MPI
                        ? cursor_world_rank(at, comm, row->other)
                        : NONE;
    struct sizes sizes = sizes_of_row(row);

    if (peer == NONE)
        return;
    thread->is_approximate |= row->kind == TOTALS_CANCELLED ||
                              (row->values.least > row->values.most && row->values.count > 1);
    /* Totals do not say which path started a send that was cancelled. */
    if (row->kind == TOTALS_CANCELLED)
        add_sends(&thread->table, peer, NONE,
                  (struct sizes){-sizes.count, -sizes.bytes, -sizes.squares, .least = UINT64_MAX});
    else
        add_sends(&thread->table, peer, path, sizes);
}

static void on_event(void *local, const struct cursor *at, const struct event *event)
{
    struct thread_sends *thread = local;
    uint32_t path = at->depth > 0 ? cursor_top(at)->path : NONE;

    if (event->kind == EVENT_SUM) {
        count_row(thread, at, path, event->sum);
    } else if (event->kind == EVENT_SEND && event->mpi.peer != NONE) {
        count_send(&thread->table,
                   &(struct open_send){.peer = event->mpi.peer, path, event->mpi.bytes});
    } else if (event->kind == EVENT_ISEND && event->mpi.peer != NONE) {
        end_send(thread, event->mpi.request, true);
        map_set(&thread->open_index, event->mpi.request, thread->open.count);
        *ARRAY_ADD(thread->open) = (struct open_send){
            {at->location->process, event->mpi.request}, event->mpi.peer, path, event->mpi.bytes};
    } else if (event->kind == EVENT_ISEND_COMPLETE) {
        end_send(thread, event->mpi.request, true);
    } else if (event->kind == EVENT_REQUEST_CANCELLED &&
               !end_send(thread, event->mpi.request, false)) {
        *ARRAY_ADD(thread->cancelled) =
            (struct request_key){at->location->process, event->mpi.request};
    }
}

static void *create(const struct trace *trace)
{
    struct all_sends *all = xcalloc(1, sizeof *all);

    ARRAY_RESERVE(all->processes, trace->processes.count);
    all->processes.count = trace->processes.count;
    return all;
}

static void *begin(void *result, const struct cursor *at)
{
    (void)result, (void)at;
    return xcalloc(1, sizeof(struct thread_sends));
}

static void merge(void *result, void *local, const struct cursor *at)
{
    struct all_sends *all = result;
    struct thread_sends *thread = local;

    EACH (row, thread->table.rows)
        add_sends(&all->processes.items[at->location->process], row->peer, row->path, row->sizes);
    EACH (send, thread->open)
        *ARRAY_ADD(all->open) = *send;
    EACH (key, thread->cancelled)
        intern(&all->cancelled, key, sizeof *key, NULL);
    all->messages.is_approximate |= thread->is_approximate;
    free_table(&thread->table);
    map_free(&thread->open_index);
    free(thread->open.items);
    free(thread->cancelled.items);
    free(thread);
}

static int by_peer(const void *left, const void *right)
{
    return COMPARE(((const struct sends *)left)->peer, ((const struct sends *)right)->peer);
}

static void finish(void *result, const struct trace *trace)
{
    struct all_sends *all = result;
    uint32_t unused;

    EACH (send, all->open)
        if (!intern_find(&all->cancelled, &send->key, sizeof send->key, &unused))
            count_send(&all->processes.items[send->key.process], send);
    EACH (table, all->processes) {
        map_free(&table->index);
        SORT(table->rows, by_peer);
        EACH (row, table->rows)
            if (row->peer >= all->messages.receivers && row->peer < trace->rank_count)
                all->messages.receivers = row->peer + 1;
    }
}

static void destroy(void *result)
{
    struct all_sends *all = result;

    EACH (table, all->processes)
        free(table->rows.items);
    free(all->processes.items);
    free(all->open.items);
    intern_free(&all->cancelled);
    free(all);
}

const struct analysis tau_messages_analysis = {.events = EVENTS_MPI | EVENTS_SUMS,
                                               .needs_paths = true,
                                               .create = create,
                                               .begin = begin,
                                               .event = on_event,
                                               .merge = merge,
                                               .finish = finish,
                                               .destroy = destroy};

/* Rows */

/* Takes over `name`. */
static void add_event(tau_lines *lines, char *name, const struct sizes *sizes)
{
    if (sizes->count > 0 && strlen(name) < TAU_MAX_NAME)
        *ARRAY_ADD(*lines) =
            xasprintf("\"%s\" %.0Lf %" PRIu64 " %" PRIu64 " %.16LG %.16LG", name, sizes->count,
                      sizes->most, sizes->least, sizes->bytes / sizes->count, sizes->squares);
    free(name);
}

/* ParaProf cuts an event's path at a colon, and splits it at each '=' and '>'. */
static void write_function(FILE *out, const char *name)
{
    static const char special[] = ":=<>\"", plain[] = "._[]'";

    for (const char *at = name; *at != '\0'; at++) {
        const char *found = strchr(special, *at);

        if (at[0] != ':' || at[1] != ':')
            fputc(found != NULL ? plain[found - special] : *at, out);
    }
}

/* ParaProf counts an event for each name in its path, so none may occur twice. It would take one
 * without an arrow for that of all paths. */
static char *name_with_path(const struct trace *trace, const struct sends *row)
{
    uint32_t functions[MAX_PATH_DEPTH + 1];
    size_t depth = trace_path_functions(trace, row->path, functions), size;
    struct map seen = {0};
    char *name;
    FILE *out = open_memstream(&name, &size);

    for (size_t i = 0; i < depth; i++)
        functions[map_number(&seen, functions[i])] = functions[i];
    fprintf(out, "Message size sent to node %u : %s", row->peer,
            seen.count == 1 ? TAU_THREAD_ROOT TAU_ARROW : "");
    for (size_t i = 0; i < seen.count; i++) {
        fputs(i > 0 ? TAU_ARROW : "", out);
        write_function(out, trace->functions.items[functions[i]].label);
    }
    fclose(out);
    map_free(&seen);
    return name;
}

/* Paths that differ only in recursion have one name, and so one event. */
static void add_path_events(tau_lines *lines, const struct trace *trace,
                            const struct send_table *table)
{
    struct sizes *sums = xcalloc(table->rows.count, sizeof *sums);
    struct intern names = {0};
    size_t first = lines->count;

    for (size_t i = 0; i < table->rows.count; i++) {
        const struct sends *row = &table->rows.items[i];

        sums[i] = NO_SIZES;
        if (row->path != NONE) {
            char *name = name_with_path(trace, row);

            add_sizes(&sums[intern_text(&names, name)], &row->sizes);
            free(name);
        }
    }
    for (uint32_t i = 0; i < intern_count(&names); i++)
        add_event(lines, xstrdup(intern_key(&names, i)), &sums[i]);
    tau_lines_sort(lines, first);
    intern_free(&names);
    free(sums);
}

void tau_add_messages(tau_lines *lines, struct trace *trace, uint32_t process)
{
    const struct all_sends *all = trace_result(trace, &tau_messages_analysis);
    const struct send_table *table = &all->processes.items[process];
    struct sizes sum = NO_SIZES;

    /* ParaProf's 3D matrix finds no data if this event is the last. */
    EACH (row, table->rows)
        add_sizes(&sum, &row->sizes);
    add_event(lines, xstrdup("Message size sent to all nodes"), &sum);
    for (size_t next = 0; next < table->rows.count;) {
        uint32_t peer = table->rows.items[next].peer;

        sum = NO_SIZES;
        while (next < table->rows.count && table->rows.items[next].peer == peer)
            add_sizes(&sum, &table->rows.items[next++].sizes);
        add_event(lines, xasprintf("Message size sent to node %u", peer), &sum);
    }
    add_path_events(lines, trace, table);
}
