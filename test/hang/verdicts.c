/* The verdict on random programs, against a simulation that runs them to their end. */
#include "common/base/sort.h"
#include "common/format/mpi.h"
#include "test/fuzz/target.h"
#include "test/hang/small_trace.h"
#include "test/support/random.h"
#include "tools/tprof/diagnosis/hang/verdict.h"
#include "tools/tprof/diagnosis/hang/words.h"

#include <criterion/criterion.h>

enum {
    STEPS = 24,
    TAGS = 2
};

enum action {
    FINALIZE,
    COMPUTE,
    SEND_BUFFERED,
    SEND, /* it ends only with its receive */
    RECEIVE,
    BARRIER
};

struct step {
    enum action action;
    uint32_t peer, tag; /* the peer of a receive may be NONE */
};

struct simulation {
    struct step steps[SMALL_RANKS][STEPS + 1];
    uint32_t at[SMALL_RANKS], barriers;
    uint32_t buffered[SMALL_RANKS][SMALL_RANKS][TAGS]; /* by receiver and sender */
};

static const struct step *step_of(const struct simulation *run, uint32_t rank)
{
    return &run->steps[rank][run->at[rank]];
}

/* A right program, of which one step in forty is left out. */
static struct simulation make_program(uint64_t *seed)
{
    struct simulation run = {0};
    uint32_t length[SMALL_RANKS] = {0};

    for (int i = 0; i < STEPS; i++) {
        struct step steps[SMALL_RANKS] = {0};
        uint32_t from = random_below(seed, SMALL_RANKS), tag = random_below(seed, TAGS);
        uint32_t to = (from + 1 + random_below(seed, SMALL_RANKS - 1)) % SMALL_RANKS;
        enum action action = COMPUTE + random_below(seed, BARRIER);

        for (uint32_t rank = 0; rank < SMALL_RANKS; rank++)
            steps[rank].action = action == BARRIER ? BARRIER : FINALIZE;
        if (action != BARRIER)
            steps[from] = (struct step){action == RECEIVE ? SEND : action, to, tag};
        if (action != BARRIER && action != COMPUTE)
            steps[to] = (struct step){RECEIVE, action == RECEIVE ? NONE : from, tag};
        for (uint32_t rank = 0; rank < SMALL_RANKS; rank++)
            if (steps[rank].action != FINALIZE && random_below(seed, 40) != 0)
                run.steps[rank][length[rank]++] = steps[rank];
    }
    return run;
}

static bool receive(struct simulation *run, uint32_t rank, const struct step *step)
{
    for (uint32_t from = 0; from < SMALL_RANKS; from++) {
        const struct step *other = step_of(run, from);

        if (step->peer != NONE && step->peer != from)
            continue;
        if (run->buffered[rank][from][step->tag] > 0) {
            run->buffered[rank][from][step->tag]--;
            return true;
        }
        if (other->action == SEND && other->peer == rank && other->tag == step->tag) {
            run->at[from]++;
            return true;
        }
    }
    return false;
}

/* Returns whether the rank could take its next step. */
static bool advance(struct simulation *run, uint32_t rank)
{
    const struct step *step = step_of(run, rank);

    if (step->action == BARRIER) {
        for (uint32_t other = 0; other < SMALL_RANKS; other++)
            if (step_of(run, other)->action != BARRIER)
                return false;
        for (uint32_t other = 0; other < SMALL_RANKS; other++)
            run->at[other]++;
        run->barriers++;
        return true;
    }
    if (step->action == SEND_BUFFERED)
        run->buffered[step->peer][rank][step->tag]++;
    else if (step->action != COMPUTE && (step->action != RECEIVE || !receive(run, rank, step)))
        return false;
    run->at[rank]++;
    return true;
}

static void run_to_end(struct simulation *run)
{
    for (bool has_moved = true; has_moved;) {
        has_moved = false;
        for (uint32_t rank = 0; rank < SMALL_RANKS; rank++)
            has_moved |= advance(run, rank);
    }
}

static void describe_rank(struct trace *trace, const struct simulation *run, uint32_t rank)
{
    struct properties *process = &trace->processes.items[rank].properties;
    struct properties *thread = &trace->locations.items[(size_t)2 * rank].properties;
    const struct step *step = step_of(run, rank);
    bool is_outside = step->action == COMPUTE || step->action == SEND_BUFFERED;

    /* All have stood there for 5 s, and have had longer pauses before. */
    add_property(thread, PROPERTY_STANDING, NONE, "%d 5000000 10000000 4000000 0",
                 is_outside ? STANDING_OUTSIDE : STANDING_FOR_ALL);
    add_property(thread, PROPERTY_STANDING_CALL,
                 step->action == FINALIZE ? CALL_FINALIZE : CALL_OTHER, "call");
    add_property(process, PROPERTY_STANDING_COUNTED, NONE, "true");
    add_property(process, PROPERTY_STANDING_REACHED, NONE, "0 0 %u 0 0",
                 run->barriers + (step->action == BARRIER));
    if (step->action == BARRIER)
        add_property(process, PROPERTY_STANDING_OPERATION, NONE, "%d 0 0 %u %u %d",
                     OPERATION_COLLECTIVE, NONE, run->barriers, SPOOL_BARRIER);
    else if (step->action == SEND || step->action == RECEIVE)
        add_property(process, PROPERTY_STANDING_OPERATION, NONE, "%d 0 0 %u %u %u",
                     step->action == SEND ? OPERATION_SEND : OPERATION_RECEIVE, step->peer,
                     step->tag, NONE);
    for (uint32_t i = 0; i < SMALL_RANKS * TAGS; i++) {
        const struct step *other = step_of(run, i / TAGS);
        uint32_t count = run->buffered[rank][i / TAGS][i % TAGS] +
                         (other->action == SEND && other->peer == rank && other->tag == i % TAGS);

        if (count > 0)
            add_property(process, PROPERTY_STANDING_UNRECEIVED, NONE, "0 %u %u %u %u", i / TAGS,
                         i % TAGS, i % TAGS, count);
    }
}

static struct hang *judge_run(const struct simulation *run)
{
    struct trace *trace = small_trace();

    for (uint32_t rank = 0; rank < SMALL_RANKS; rank++)
        describe_rank(trace, run, rank);
    return judge(standings_read(trace, NULL, NULL), NULL);
}

Test(hang_verdict, a_rank_that_is_called_stuck_never_moves)
{
    uint64_t seed = 17;
    int verdicts[VERDICT_STALLED + 1] = {0};

    for (int trial = 0; trial < 3000; trial++) {
        struct simulation run = make_program(&seed);

        for (uint64_t moves = random_below(&seed, 200); moves > 0; moves--)
            advance(&run, random_below(&seed, SMALL_RANKS));

        struct hang *hang = judge_run(&run);
        struct simulation later = run;

        run_to_end(&later);
        verdicts[hang->verdict]++;
        EACH (rank, hang->victims)
            if (later.at[*rank] != run.at[*rank])
                cr_assert_fail("in trial %d, rank %u moves", trial, *rank);
        hang_free(hang);
    }
    cr_assert(verdicts[VERDICT_NONE] > 100 && verdicts[VERDICT_DEADLOCK] > 100 &&
              verdicts[VERDICT_FORSAKEN] > 0 && verdicts[VERDICT_HELD_UP] == 0);
}

Test(hang_verdict, every_rank_that_cannot_end_is_found)
{
    uint64_t seed = 18;
    int hung = 0;

    for (int trial = 0; trial < 1000; trial++) {
        struct simulation run = make_program(&seed);
        size_t unfinished = 0;

        run_to_end(&run);
        for (uint32_t rank = 0; rank < SMALL_RANKS; rank++)
            unfinished += step_of(&run, rank)->action != FINALIZE;

        struct hang *hang = judge_run(&run);

        if (hang->victims.count != unfinished || (unfinished > 0) != (hang->culprits.count > 0) ||
            (unfinished == SMALL_RANKS && hang->verdict != VERDICT_DEADLOCK))
            cr_assert_fail("in trial %d, %zu ranks cannot end", trial, unfinished);
        hung += unfinished > 0;
        hang_free(hang);
    }
    cr_assert(hung > 100 && hung < 1000);
}

/* All ranks wait for a message from rank 0, which is in its own code. Times are in seconds. */
static enum verdict verdict_after(int since, int end, int longest, uint32_t waiting)
{
    struct trace *trace = small_trace();

    for (uint32_t rank = 0; rank < SMALL_RANKS; rank++) {
        struct properties *thread = &trace->locations.items[(size_t)2 * rank].properties;

        add_property(thread, PROPERTY_STANDING, NONE, "%d %d000000 %d000000 %d000000 0",
                     rank > 0 && rank <= waiting ? STANDING_FOR_ALL : STANDING_OUTSIDE, since, end,
                     longest);
        add_property(thread, PROPERTY_STANDING_CALL, CALL_OTHER, "call");
        add_property(&trace->processes.items[rank].properties, PROPERTY_STANDING_OPERATION, NONE,
                     "%d 0 0 0 1 %u", OPERATION_RECEIVE, NONE);
    }

    struct hang *hang = judge(standings_read(trace, NULL, NULL), NULL);
    enum verdict verdict = hang->verdict;

    hang_free(hang);
    return verdict;
}

Test(hang_verdict, own_code_holds_up_only_for_unusually_long)
{
    cr_assert_eq(verdict_after(1, 4, 0, 5), VERDICT_HELD_UP);
    cr_assert_eq(verdict_after(1, 2, 0, 5), VERDICT_NONE, "too short");
    cr_assert_eq(verdict_after(20, 30, 8, 5), VERDICT_NONE, "as long as an earlier step");
    cr_assert_eq(verdict_after(1000, 1020, 0, 5), VERDICT_NONE, "a small part of the run");
    cr_assert_eq(verdict_after(80000, 80400, 0, 5), VERDICT_HELD_UP);
    cr_assert_eq(verdict_after(1, 100, 0, 1), VERDICT_NONE, "most ranks work");
}

/* Rank 0 is in a collective that rank 2 has not begun, since it waits for rank 0. The others are in
 * their own code, and have begun it too if `have_posted`. */
static enum verdict verdict_in(uint32_t comm, uint32_t collective, uint32_t root, bool have_posted)
{
    struct trace *trace = small_trace();

    for (uint32_t rank = 0; rank < SMALL_RANKS; rank++) {
        struct properties *process = &trace->processes.items[rank].properties;
        struct properties *thread = &trace->locations.items[(size_t)2 * rank].properties;

        add_property(thread, PROPERTY_STANDING, NONE, "%d 5000000 10000000 4000000 0",
                     rank == 0 || rank == 2 ? STANDING_FOR_ALL : STANDING_OUTSIDE);
        add_property(thread, PROPERTY_STANDING_CALL, CALL_OTHER, "call");
        add_property(process, PROPERTY_STANDING_COUNTED, NONE, "true");
        if (rank == 2)
            add_property(process, PROPERTY_STANDING_OPERATION, NONE, "%d 0 0 0 1 %u",
                         OPERATION_RECEIVE, NONE);
        else if (rank == 0 || have_posted)
            add_property(process, PROPERTY_STANDING_OPERATION, NONE, "%d %u %u %u 0 %u",
                         OPERATION_POSTED_COLLECTIVE, rank == 0 ? 0 : NONE, comm, root, collective);
        else
            add_property(process, PROPERTY_STANDING_REACHED, NONE, "%u 0 1 0 0", comm);
    }

    struct hang *hang = judge(standings_read(trace, NULL, NULL), NULL);
    enum verdict verdict = hang->verdict;

    hang_free(hang);
    return verdict;
}

Test(hang_verdict, a_collective_deadlocks_only_on_a_member_that_it_needs)
{
    struct comm *world = &small_trace()->comms.items[0];

    cr_assert_eq(verdict_in(0, SPOOL_BARRIER, NONE, true), VERDICT_DEADLOCK);
    cr_assert_eq(verdict_in(0, SPOOL_BCAST, 2, true), VERDICT_DEADLOCK);
    cr_assert_eq(verdict_in(0, SPOOL_BCAST, 1, true), VERDICT_NONE);
    cr_assert_eq(verdict_in(0, SPOOL_SCAN, NONE, true), VERDICT_NONE);
    cr_assert_eq(verdict_in(0, NONE, NONE, true), VERDICT_NONE, "neighbours in a graph");
    cr_assert_eq(verdict_in(0, SPOOL_GATHER, 0, false), VERDICT_DEADLOCK);
    cr_assert_eq(verdict_in(2, NONE, 0, false), VERDICT_NONE, "rank 2 gives MPI_PROC_NULL");
    *ARRAY_ADD(world->grid) = (struct dimension){SMALL_RANKS, true};
    cr_assert_eq(verdict_in(0, NONE, NONE, false), VERDICT_NONE, "rank 2 is no neighbour");
    world->grid.items[0].size = 3;
    *ARRAY_ADD(world->grid) = (struct dimension){2, false};
    cr_assert_eq(verdict_in(0, NONE, NONE, false), VERDICT_DEADLOCK);
}

Test(hang_verdict, random_properties_do_no_harm)
{
    uint64_t seed = 19;
    uint8_t bytes[1600];

    for (int trial = 0; trial < 1000; trial++) {
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = random_below(&seed, 256);
        cr_assert_eq(LLVMFuzzerTestOneInput(bytes, random_below(&seed, sizeof bytes)), 0);
    }
}

Test(hang_verdict, a_place_in_mpi_has_no_sampled_function_and_none_twice)
{
    struct trace *trace = small_trace();
    uint32_t sampled[2 * SMALL_RANKS] = {CALL_ABORT};

    for (uint32_t rank = 0; rank < 2; rank++) {
        struct properties *thread = &trace->locations.items[(size_t)2 * rank].properties;

        add_property(thread, PROPERTY_STANDING, NONE, "%d 1 2 0 0", STANDING_FOR_ALL);
        add_property(thread, PROPERTY_STANDING_CALL, CALL_OTHER, "call");
        add_property(thread, PROPERTY_STANDING_SITE, 0, "site");
        if (rank == 1)
            add_property(thread, PROPERTY_LAST_FUNCTION, CALL_TESTALL, "function");
    }

    struct hang *hang = judge(standings_read(trace, sampled, NULL), NULL);
    struct text text;

    text_begin(&text);
    write_place(text.out, hang, 0);
    write_place(text.out, hang, 1);
    trace->sites.items[0] = (struct site){"f+0x1", 0};
    write_place(text.out, hang, 1);
    cr_assert_str_eq(text_end(&text), "in MPI_Other at b.c:1"
                                      "in MPI_Other at b.c:1 (MPI_Testall)"
                                      "in MPI_Other at f+0x1");
    free(text.bytes);
    hang_free(hang);
}
