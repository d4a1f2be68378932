/* OpenMP's scopes: forks, teams and tasks. They are part of a call's path. Also the time
 * between the threads of a stream. */
#include "common/sums/summer.h"

/* The place in the stack of the innermost scope that one of two kinds of record opened, or 0. */
static size_t find_scope(const struct sums *sums, uint16_t kind, uint16_t other_kind)
{
    size_t at = sums->stack.count - 1;

    for (; at > 0; at--) {
        const struct open_path *path = &sums->stack.items[at];

        if (is_scope(sums, path) && (path->kind == kind || path->kind == other_kind))
            break;
    }
    return at;
}

static uint32_t scope_row(struct sums *sums, unsigned kind, uint32_t id, uint32_t other)
{
    const struct open_path *top = top_path(sums);
    const struct totals_row *row = &row_of(sums, top)->totals;

    return rows_find(&sums->rows, row->kind == TOTALS_SHARED_CALL ? row->parent : top->row, kind, 0,
                     id, other);
}

static void begin_team(struct sums *sums, const struct payload *record)
{
    const struct threads_share *share = record->data;

    calls_open_scope(sums, scope_row(sums, TOTALS_TEAM, share->series, share->index), record);
}

const struct threads_share *sums_open_team(const struct sums *sums)
{
    size_t at = find_scope(sums, THREADS_TEAM_BEGIN, THREADS_TEAM_BEGIN);

    return at > 0 ? (const struct threads_share *)sums->stack.items[at].payload : NULL;
}

void sums_end_team(struct sums *sums, uint64_t time)
{
    slices_advance(sums, time);

    size_t at = find_scope(sums, THREADS_TEAM_BEGIN, THREADS_TEAM_BEGIN);

    if (at == 0)
        return;

    uint32_t row = sums->stack.items[at].row;
    uint64_t instance = sums_open_team(sums)->instance;

    calls_close_to(sums, at);
    if (sums->rows.all.items[row].totals.other == 0) {
        values_of(sums, rows_find(&sums->rows, row, TOTALS_TEAM_END, 0, 0, 0))->most = instance;
        values_of(sums, rows_find(&sums->rows, row, TOTALS_TEAM_END, 1, 0, 0))->most =
            sums->reached;
    }
}

/* A task that interrupts another is not part of that one's path. */
static void run_task(struct sums *sums, const struct payload *record)
{
    size_t at = find_scope(sums, THREADS_TEAM_BEGIN, THREADS_TASK_RUN);
    const struct open_path *running = &sums->stack.items[at];

    if (at > 0)
        calls_open_scope(sums,
                         running->kind == THREADS_TASK_RUN ? running->row
                                                           : scope_row(sums, TOTALS_TASK, 0, 0),
                         record);
}

static void sum_vacancy(struct sums *sums, uint64_t ticks)
{
    struct totals_values *extent = extent_of(sums);

    extent->ticks += ticks;
    values_see(extent, sums->reached - ticks);
    values_see(extent, sums->reached);
}

void threads_sum(struct sums *sums, const struct payload *record)
{
    size_t at;

    switch (record->kind) {
    case THREADS_FORK:
        if (PAYLOAD_AS(record, struct threads_number) != NULL)
            calls_open_scope(sums, scope_row(sums, TOTALS_FORK, 0, 0), record);
        break;
    case THREADS_JOIN:
        at = find_scope(sums, THREADS_FORK, THREADS_FORK);
        calls_close_to(sums, at ?: sums->stack.count);
        break;
    case THREADS_TEAM_BEGIN:
        if (PAYLOAD_AS(record, struct threads_share) != NULL)
            begin_team(sums, record);
        break;
    case THREADS_TEAM_END:
        sums_end_team(sums, sums->reached);
        break;
    case THREADS_TASK_RUN:
        if (PAYLOAD_AS(record, struct threads_task) != NULL)
            run_task(sums, record);
        break;
    case THREADS_TASK_SUSPEND:
    case THREADS_TASK_FINISH:
        at = find_scope(sums, THREADS_TEAM_BEGIN, THREADS_TASK_RUN);
        if (at > 0 && sums->stack.items[at].kind == THREADS_TASK_RUN)
            calls_close_to(sums, at);
        break;
    case THREADS_BEGIN:
        if (PAYLOAD_AS(record, struct threads_begin) != NULL)
            sum_vacancy(sums, PAYLOAD_AS(record, struct threads_begin)->vacant);
        break;
    default:
        break;
    }
}
