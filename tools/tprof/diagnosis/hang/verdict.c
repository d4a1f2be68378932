#include "tools/tprof/diagnosis/hang/verdict.h"

#include "common/base/sort.h"
#include "tools/tprof/diagnosis/hang/matching.h"
#include "tools/tprof/diagnosis/hang/wait_graph.h"

#include <math.h>
#include <string.h>

/* Ranks are not seen at one instant, and a message takes time. So a wait counts only if it has
 * lasted for this many seconds, at the same time as the others. */
#define LEAST_WAIT 1.0
/* A rank that is in its own code may come back. So all ranks must have stood still for this many
 * seconds; for this many times as long as any has before; and for this share of the run, or else
 * for this many seconds. */
#define LEAST_STANDSTILL 2.0
#define TIMES_THE_LONGEST 2.0
#define SHARE_OF_RUN 0.1
#define LONG_STANDSTILL 300.0

/* The graph's nodes are the threads, then the ranks, then the parties. */
static uint32_t rank_node(const struct hang *hang, uint32_t rank)
{
    return (uint32_t)hang->standings.threads.count + rank;
}

static uint32_t party_node(const struct hang *hang, size_t party)
{
    return rank_node(hang, hang->standings.rank_count) + (uint32_t)party;
}

static const struct rank_standing *rank_of(const struct hang *hang, uint32_t thread)
{
    return &hang->standings.ranks[hang->standings.threads.items[thread].rank];
}

static bool is_waiting(const struct hang *hang, uint32_t thread)
{
    return hang->needs[thread].awaited.count > 0;
}

static bool has_waited_long(const struct hang *hang, uint32_t index)
{
    const struct thread_standing *thread = &hang->standings.threads.items[index];

    return is_waiting(hang, index) &&
           thread->since + LEAST_WAIT <= fmin(thread->seen, hang->standings.end);
}

/* The threads of a finished rank are not free, and have no edges. */
static struct wait_graph build_graph(const struct hang *hang)
{
    struct wait_graph graph = wait_graph_new(party_node(hang, hang->parties.all.count));

    for (uint32_t i = 0; i < hang->standings.threads.count; i++) {
        wait_graph_add_edge(&graph, rank_node(hang, hang->standings.threads.items[i].rank), i);
        if (is_finished(rank_of(hang, i)))
            continue;
        graph.nodes[i].is_free = !has_waited_long(hang, i);
        graph.nodes[i].needs_all = hang->needs[i].needs_all;
        EACH (awaited, hang->needs[i].awaited)
            wait_graph_add_edge(&graph, i, party_node(hang, awaited->party));
    }
    for (size_t i = 0; i < hang->parties.all.count; i++) {
        const struct party *party = &hang->parties.all.items[i];

        graph.nodes[party_node(hang, i)].needs_all = party->needs_all;
        graph.nodes[party_node(hang, i)].is_wildcard = party->is_wildcard;
        EACH (rank, party->ranks)
            wait_graph_add_edge(&graph, party_node(hang, i), rank_node(hang, *rank));
    }
    return graph;
}

static void list_threads(const struct hang *hang, const bool *flags, rank_array *list)
{
    for (uint32_t i = 0; i < hang->standings.threads.count; i++)
        if (flags[i])
            *ARRAY_ADD(*list) = i;
}

/* Follows edges within `cycles` until a thread comes up again. */
static void trace_cycle(struct hang *hang, const struct wait_graph *graph, const bool *cycles)
{
    size_t *place = xcalloc(hang->standings.threads.count, sizeof *place);
    rank_array way = {0};
    uint32_t node = hang->culprits.items[0], waiter = NONE;

    while (node >= hang->standings.threads.count || place[node] == 0) {
        const struct node *at = &graph->nodes[node];

        if (node < hang->standings.threads.count) {
            *ARRAY_ADD(way) = node;
            place[node] = way.count;
            waiter = rank_node(hang, hang->standings.threads.items[node].rank);
        }
        EACH (target, at->targets)
            if (cycles[*target] && !(at->is_wildcard && *target == waiter)) {
                node = *target;
                break;
            }
    }
    for (size_t i = place[node] - 1; i < way.count; i++)
        *ARRAY_ADD(hang->cycle) = way.items[i];
    free(way.items);
    free(place);
}

/* Returns the flags of the threads that wait and are among `among`, unless that is NULL. */
static bool *waiting_threads(const struct hang *hang, const struct wait_graph *graph,
                             const bool *among)
{
    bool *flags = xcalloc(graph->count, sizeof *flags);

    for (uint32_t i = 0; i < hang->standings.threads.count; i++)
        flags[i] = is_waiting(hang, i) && !is_finished(rank_of(hang, i)) && (!among || among[i]);
    return flags;
}

static void judge_stuck(struct hang *hang, const struct wait_graph *graph)
{
    bool *stuck = wait_graph_stuck(graph), *cycles = wait_graph_cycles(graph, stuck);
    bool *victims = waiting_threads(hang, graph, stuck);
    bool *reached = wait_graph_reached(graph, victims, stuck);

    list_threads(hang, victims, &hang->victims);
    list_threads(hang, cycles, &hang->culprits);
    if (hang->culprits.count > 0) {
        hang->verdict = VERDICT_DEADLOCK;
        trace_cycle(hang, graph, cycles);
    } else if (hang->victims.count > 0) {
        for (uint32_t i = 0; i < hang->standings.threads.count; i++)
            if (reached[i] && is_finished(rank_of(hang, i)) && i == rank_of(hang, i)->first)
                *ARRAY_ADD(hang->culprits) = i;
        hang->verdict = hang->culprits.count > 0 ? VERDICT_FORSAKEN : VERDICT_DEADLOCK;
        /* A wildcard may have no sender but the rank itself. */
        if (hang->culprits.count == 0)
            *ARRAY_ADD(hang->cycle) = *ARRAY_ADD(hang->culprits) = hang->victims.items[0];
    }
    free(reached);
    free(victims);
    free(cycles);
    free(stuck);
}

/* Also takes in those in MPI_Finalize. Returns the flags of all nodes that the victims wait for. */
static bool *take_all_waiting(struct hang *hang, const struct wait_graph *graph)
{
    bool *from = waiting_threads(hang, graph, NULL);

    for (uint32_t i = 0; i < hang->standings.threads.count; i++) {
        if (!is_waiting(hang, i))
            continue;
        *ARRAY_ADD(hang->victims) = i;
        from[party_node(hang, hang->needs[i].awaited.items[0].party)] = true;
    }

    bool *reached = wait_graph_reached(graph, from, NULL);

    free(from);
    return reached;
}

/* After a crash, the launcher ends the others before they have waited for long. */
static bool blame_crashed(struct hang *hang, const bool *is_awaited)
{
    for (uint32_t rank = 0; rank < hang->standings.rank_count; rank++)
        if (hang->standings.ranks[rank].fate >= FATE_DIED && is_awaited[rank_node(hang, rank)])
            *ARRAY_ADD(hang->culprits) = hang->standings.ranks[rank].first;
    return hang->culprits.count > 0;
}

/* Returns when the last thread made progress, or NAN unless that is unusually long ago. */
static double standstill_start(const struct standings *standings)
{
    double start = 0, longest = 0;

    EACH (thread, standings->threads) {
        start = fmax(start, thread->since);
        longest = fmax(longest, thread->longest);
    }

    double least = fmax(fmax(LEAST_STANDSTILL, TIMES_THE_LONGEST * longest),
                        fmin(SHARE_OF_RUN * standings->end, LONG_STANDSTILL));

    return standings->end - start >= least ? start : NAN;
}

bool has_standstill(const struct standings *standings)
{
    return !isnan(standstill_start(standings));
}

static bool has_late_io(const struct standings *standings, const double *last_io, uint32_t rank,
                        double start)
{
    return last_io != NULL && last_io[rank] > (start + standings->end) / 2;
}

/* If more ranks work than wait, as when one hands out long tasks, the run does what it should. */
static bool blame_outsiders(struct hang *hang, const bool *is_awaited, const double *last_io)
{
    const struct standings *standings = &hang->standings;
    double start = standstill_start(standings);
    size_t working = 0;

    for (uint32_t i = 0; !isnan(start) && i < standings->threads.count; i++) {
        const struct thread_standing *thread = &standings->threads.items[i];

        if (is_waiting(hang, i) || is_finished(rank_of(hang, i)))
            continue;
        if (thread->state != STANDING_OUTSIDE ||
            has_late_io(standings, last_io, thread->rank, start))
            return false;
        working += i == rank_of(hang, i)->first;
        if (is_awaited[i])
            *ARRAY_ADD(hang->culprits) = i;
    }
    return hang->culprits.count > 0 && working <= hang->victims.count;
}

/* Before MPI_Init has ended, there is no earlier pause to compare with. */
static bool may_be_starting(const struct standings *standings, const struct thread_standing *thread)
{
    return thread->call != NONE && standings->end < LONG_STANDSTILL &&
           strncmp(standings->trace->functions.items[thread->call].name, "MPI_Init", 8) == 0;
}

/* Whether the standstill is that of a thread in MPI which waits for no known rank. */
static bool is_stalled(const struct hang *hang, const double *last_io)
{
    const struct standings *standings = &hang->standings;
    double start = standstill_start(standings);
    size_t working = 0;
    bool has_stalled = false;

    for (uint32_t i = 0; !isnan(start) && i < standings->threads.count; i++) {
        const struct thread_standing *thread = &standings->threads.items[i];

        if (rank_of(hang, i)->fate > FATE_FINALIZING)
            continue;
        if (thread->state == STANDING_UNKNOWN ||
            has_late_io(standings, last_io, thread->rank, start) ||
            (is_in_mpi(thread) && may_be_starting(standings, thread)))
            return false;
        has_stalled |= is_in_mpi(thread) && !is_waiting(hang, i);
        working += i == rank_of(hang, i)->first && stands_outside_mpi(standings, thread->rank);
    }
    return has_stalled && 2 * working <= standings->rank_count;
}

/* Only a rank's whole processor time is known, and MPI spins while it waits. So a rank seems to
 * have stopped if it lags the busiest by about the standstill's share of the run, or by more and
 * has hardly run at all. */
static void blame_stopped(struct hang *hang)
{
    const struct standings *standings = &hang->standings;
    double start = standstill_start(standings), length = standings->end - start;
    double most = standings->ranks[busiest_rank(standings)].cpu_seconds;

    for (uint32_t number = 0; most > length / 10 && number < standings->rank_count; number++) {
        const struct rank_standing *rank = &standings->ranks[number];
        double lag = (1 - rank->cpu_seconds / most) * standings->end / length;

        if (rank->fate <= FATE_FINALIZING && lag >= 0.75 &&
            (rank->cpu_seconds < length / 4 ||
             (lag <= 1.25 && rank->cpu_seconds < start + length / 10)))
            *ARRAY_ADD(hang->culprits) = rank->first;
    }
}

static void judge_others(struct hang *hang, const struct wait_graph *graph, const double *last_io)
{
    bool *is_awaited = take_all_waiting(hang, graph);

    if (blame_crashed(hang, is_awaited))
        hang->verdict = VERDICT_FORSAKEN;
    else if (blame_outsiders(hang, is_awaited, last_io))
        hang->verdict = VERDICT_HELD_UP;
    else
        hang->culprits.count = hang->victims.count = 0;
    if (hang->verdict == VERDICT_NONE && is_stalled(hang, last_io)) {
        hang->verdict = VERDICT_STALLED;
        blame_stopped(hang);
    }
    free(is_awaited);
}

struct hang *judge(struct standings standings, const double *last_io)
{
    struct hang *hang = xcalloc(1, sizeof *hang);

    hang->standings = standings;
    hang->parties.standings = &hang->standings;
    hang->needs = xcalloc(standings.threads.count, sizeof *hang->needs);
    match_unfinished(&hang->standings);
    for (size_t i = 0; i < standings.threads.count; i++)
        hang->needs[i] = need_of(&hang->parties, &standings.threads.items[i]);

    struct wait_graph graph = build_graph(hang);

    judge_stuck(hang, &graph);
    if (hang->verdict == VERDICT_NONE)
        judge_others(hang, &graph, last_io);
    wait_graph_free(&graph);
    hang->standstill = standstill_start(&hang->standings);
    hang->since = hang->verdict == VERDICT_STALLED ? hang->standstill : NAN;
    EACH (thread, *(hang->verdict == VERDICT_DEADLOCK ? &hang->culprits : &hang->victims))
        hang->since = fmax(hang->since, standings.threads.items[*thread].since);
    return hang;
}

void hang_free(struct hang *hang)
{
    for (size_t i = 0; i < hang->standings.threads.count; i++)
        free(hang->needs[i].awaited.items);
    free(hang->needs);
    free(hang->culprits.items);
    free(hang->victims.items);
    free(hang->cycle.items);
    parties_free(&hang->parties);
    standings_free(&hang->standings);
    free(hang);
}
