#include "tools/tprof/diagnosis/hang/explanation.h"

#include "common/base/sort.h"
#include "tools/tprof/diagnosis/hang/matching.h"
#include "tools/tprof/diagnosis/hang/places.h"
#include "tools/tprof/diagnosis/hang/words.h"

#include <math.h>

/* How many ranks of a cycle get a sentence, and how many its outline names. */
#define TOLD_STEPS 2
#define LISTED_STEPS 6

static const struct thread_standing *thread_at(const struct hang *hang, uint32_t index)
{
    return &hang->standings.threads.items[index];
}

static void write_threads(FILE *out, const struct hang *hang, const rank_array *threads,
                          const char *singular, const char *plural_form)
{
    rank_array ranks = ranks_of(hang, threads);

    write_ranks(out, &ranks);
    fprintf(out, " %s", ranks.count == 1 ? singular : plural_form);
    free(ranks.items);
}

static void write_step(FILE *out, const struct hang *hang, uint32_t thread)
{
    fprintf(out, " Rank %u is ", thread_at(hang, thread)->rank);
    write_place(out, hang, thread);
    fputs(", and waits for ", out);
    write_need(out, hang, thread);
    fputc('.', out);
}

static bool write_near_miss(FILE *out, const struct hang *hang, uint32_t rank,
                            const struct operation *receive)
{
    const struct trace *trace = hang->standings.trace;
    const struct unreceived *miss = near_miss(&hang->standings, rank, receive);

    if (miss == NULL)
        return false;
    if (miss->comm != receive->comm) {
        fprintf(out,
                " Check the communicators: rank %u has sent it on %s, and rank %u waits on %s.",
                miss->sender, trace_comm_text(trace, miss->comm), rank,
                trace_comm_text(trace, receive->comm));
        return true;
    }
    fprintf(out,
            " Check the tags: rank %u waits for tag %u, but an unreceived message to it from "
            "rank %u has ",
            rank, receive->tag, miss->sender);
    if (miss->tag != NONE)
        fprintf(out, "tag %u.", miss->tag);
    else
        fputs("another tag.", out);
    return true;
}

/* The communicator of the blocking collective that a rank stands in, or NONE. */
static uint32_t collective_comm(const struct hang *hang, uint32_t rank)
{
    EACH (operation, hang->standings.ranks[rank].operations)
        if (operation->kind == OPERATION_COLLECTIVE)
            return operation->comm;
    return NONE;
}

static bool write_mismatch(FILE *out, const struct hang *hang, uint32_t rank,
                           const struct awaited *awaited)
{
    const struct trace *trace = hang->standings.trace;
    const struct party *party = &hang->parties.all.items[awaited->party];
    uint32_t comm = awaited->operation->comm, other = collective_comm(hang, party->ranks.items[0]);

    if (party->is_mismatch) {
        fprintf(out, " The collective calls on %s do not match: in place of that of rank %u, ",
                trace_comm_text(trace, comm), rank);
        write_ranks(out, &party->ranks);
        fputs(" made another, or gave another root. All members must make the same ones in the "
              "same order.",
              out);
        return true;
    }
    if (other == NONE || other == comm || hang->verdict != VERDICT_DEADLOCK)
        return false;
    fprintf(out,
            " Check the communicators: rank %u is in a collective on %s, and rank %u in one "
            "on %s.",
            rank, trace_comm_text(trace, comm), party->ranks.items[0],
            trace_comm_text(trace, other));
    return true;
}

/* Names the first thing that looks like the program's mistake, and returns whether there is one. */
static bool write_hint(FILE *out, const struct hang *hang, const rank_array *threads)
{
    EACH (thread, *threads)
        EACH (awaited, hang->needs[*thread].awaited) {
            const struct operation *operation = awaited->operation;
            uint32_t rank = thread_at(hang, *thread)->rank;

            if (operation == NULL || operation->kind == OPERATION_SEND || operation->is_matched)
                continue;
            if (is_message(operation) ? write_near_miss(out, hang, rank, operation)
                                      : write_mismatch(out, hang, rank, awaited))
                return true;
        }
    return false;
}

/* Whether the threads of the cycle wait only for sends, or only for the other messages. */
static bool all_wait_to(const struct hang *hang, bool send)
{
    EACH (thread, hang->cycle)
        EACH (awaited, hang->needs[*thread].awaited)
            if (!is_message(awaited->operation) ||
                (awaited->operation->kind == OPERATION_SEND) != send)
                return false;
    return true;
}

static void write_cycle(FILE *out, const struct hang *hang)
{
    const rank_array *cycle = &hang->cycle;

    for (size_t i = 0; i < cycle->count; i++)
        if (i + 1 < LISTED_STEPS || i + 1 == cycle->count)
            fprintf(out, "%u -> ", thread_at(hang, cycle->items[i])->rank);
        else if (i + 1 == LISTED_STEPS)
            fputs("... -> ", out);
    fprintf(out, "%u", thread_at(hang, cycle->items[0])->rank);
}

/* Those that are stuck without being on a cycle. */
static void write_bystanders(FILE *out, const struct hang *hang)
{
    rank_array others = {0};
    size_t next = 0;

    EACH (victim, hang->victims) {
        if (next < hang->culprits.count && hang->culprits.items[next] == *victim)
            next++;
        else
            *ARRAY_ADD(others) = *victim;
    }
    if (others.count > 0) {
        fputs(" As a result, ", out);
        write_threads(out, hang, &others, "is stuck too.", "are stuck too.");
    }
    free(others.items);
}

static void write_deadlock(FILE *out, const struct hang *hang, uint32_t blamed)
{
    size_t first = 0;

    fprintf(out, "Deadlock since %s into the run: ", in_words(UNIT_SECONDS, hang->since).text);
    write_threads(out, hang, &hang->culprits, "waits for itself", "wait for each other");
    if (hang->cycle.count > 2) {
        fputs(", in the cycle ", out);
        write_cycle(out, hang);
    }
    fputc('.', out);
    for (size_t i = 0; i < hang->cycle.count; i++)
        first = hang->cycle.items[i] == blamed ? i : first;
    for (size_t i = 0; i < hang->cycle.count && i < TOLD_STEPS; i++)
        write_step(out, hang, hang->cycle.items[(first + i) % hang->cycle.count]);
    write_bystanders(out, hang);
    if (write_hint(out, hang, &hang->culprits))
        return;
    if (all_wait_to(hang, true))
        fputs(" Each sends before it receives, and MPI need not buffer a message. Use "
              "MPI_Sendrecv, or post MPI_Irecv before the send.",
              out);
    else if (all_wait_to(hang, false))
        fputs(" Each waits to receive, and none has sent. One must send first.", out);
}

static void write_hang(FILE *out, const struct hang *hang, uint32_t blamed)
{
    const struct thread_standing *culprit = thread_at(hang, blamed);
    const struct rank_standing *rank = &hang->standings.ranks[culprit->rank];
    enum fate fate = rank->fate;
    rank_array culprits = ranks_of(hang, &hang->culprits);

    fprintf(out, "Since %s into the run, ", in_words(UNIT_SECONDS, hang->since).text);
    write_threads(out, hang, &hang->victims, "waits", "wait");
    fputs(" for ", out);
    if (hang->verdict == VERDICT_HELD_UP && rank->stop - rank->first > 1)
        fputs(hang->culprits.count == 1 ? "a thread of " : "threads of ", out);
    write_ranks(out, &culprits);
    fprintf(out, ". Rank %u %s ", culprit->rank,
            fate == FATE_EXITED || fate == FATE_CRASHED ? "has" : "is");
    write_place(out, hang, blamed);
    if (hang->verdict == VERDICT_HELD_UP)
        fprintf(out, ", and no rank has made progress in MPI for %s",
                in_words(UNIT_SECONDS, hang->standings.end - hang->standstill).text);
    fputc('.', out);
    write_step(out, hang, hang->victims.items[0]);
    if (!write_hint(out, hang, &hang->victims) && hang->verdict == VERDICT_HELD_UP)
        fprintf(out,
                " Look there for an endless loop or a sleep. If rank %u only has much to do, "
                "a later snapshot will show progress.",
                culprit->rank);
    free(culprits.items);
}

static void write_stopped(FILE *out, const struct hang *hang, uint32_t rank)
{
    const struct standings *standings = &hang->standings;
    uint32_t busiest = busiest_rank(standings);

    fputs(" Meanwhile, ", out);
    write_threads(out, hang, &hang->culprits, "seems", "seem");
    fprintf(out,
            " to have used no processor: rank %u has run for %s in all, and rank %u for %s. See "
            "whether its process is stopped or blocked, or its host has a fault.",
            rank, in_words(UNIT_SECONDS, standings->ranks[rank].cpu_seconds).text, busiest,
            in_words(UNIT_SECONDS, standings->ranks[busiest].cpu_seconds).text);
}

static void write_stall(FILE *out, const struct hang *hang, uint32_t blamed)
{
    uint32_t rank = thread_at(hang, blamed)->rank, waiter = 0;

    fprintf(out, "Since %s into the run, no rank has made progress in MPI for %s. Rank %u is ",
            in_words(UNIT_SECONDS, hang->since).text,
            in_words(UNIT_SECONDS, hang->standings.end - hang->since).text, rank);
    write_place(out, hang, blamed);
    fputc('.', out);
    while (waiter < hang->standings.threads.count &&
           (waiter == blamed || hang->needs[waiter].awaited.count == 0))
        waiter++;
    if (waiter < hang->standings.threads.count)
        write_step(out, hang, waiter);
    if (hang->culprits.count > 0)
        write_stopped(out, hang, rank);
    else
        fputs(" Look for a stopped process, a fault of the network, or counts that differ between "
              "the ranks.",
              out);
    fputs(" The call may only be slow; a later snapshot will then show progress.", out);
}

/* A stall has one. */
static uint32_t first_stalled(const struct hang *hang)
{
    uint32_t index = 0;

    while (!is_in_mpi(thread_at(hang, index)) || hang->needs[index].awaited.count > 0 ||
           hang->standings.ranks[thread_at(hang, index)->rank].fate > FATE_FINALIZING)
        index++;
    return index;
}

/* The odd one out if it is a culprit, or else the first culprit, if there is any. */
static uint32_t find_blamed(const struct hang *hang)
{
    place_array places = find_places(hang);
    const struct place *odd = odd_place(&places);
    uint32_t blamed = hang->culprits.count > 0 ? hang->culprits.items[0] : first_stalled(hang);

    EACH (culprit, hang->culprits)
        if (odd != NULL && *culprit == odd->threads.items[0])
            blamed = *culprit;
    places_free(&places);
    return blamed;
}

struct advice explain_hang(const struct hang *hang)
{
    uint32_t blamed = find_blamed(hang);
    const struct thread_standing *thread = thread_at(hang, blamed);
    struct text text;

    if (hang->verdict == VERDICT_DEADLOCK)
        write_deadlock(text_begin(&text), hang, blamed);
    else if (hang->verdict == VERDICT_STALLED)
        write_stall(text_begin(&text), hang, blamed);
    else
        write_hang(text_begin(&text), hang, blamed);
    return (struct advice){
        .kind = verdict_key(hang->verdict),
        .command = "info",
        .gain = NAN,
        .function =
            thread->function != NONE || !is_in_mpi(thread) ? thread->function : thread->call,
        .call = trace_function_name(hang->standings.trace, is_in_mpi(thread) ? thread->call : NONE),
        .site = is_in_mpi(thread) ? thread->site : NONE,
        .rank = hang->culprits.count > 0 ? thread->rank : NONE,
        .text = text_end(&text)};
}
