/* Epochs and locks of windows, on traces with known answers. */
#include "test/tprof/support.h"

struct writer {
    struct builder *trace;
    OTF2_EvtWriter *events;
};

static struct writer start_window(uint32_t ranks)
{
    struct builder *trace = start_trace("r", ranks, (struct build_options){0});

    build_comm_uses(trace, WORLD, 1);
    return (struct writer){trace, NULL};
}

static void write_epoch(struct writer to, uint64_t from, uint64_t until, const char *name,
                        OTF2_CommRef partners)
{
    build_enter(to.trace, from, name);
    OTF2_EvtWriter_RmaGroupSync(to.events, NULL, until, 0, WORLD, GROUP_OF(partners));
    build_leave(to.trace, until);
}

/* Rank 0 is the target of ranks 1 and 2, which wait for its post at the start and at the end of
 * their epochs. Rank 2 then completes late. */
Test(one_sided, epochs_wait_for_posts_and_for_the_last_completion)
{
    struct writer to = start_window(3);
    OTF2_CommRef target = build_comm(to.trace, (uint32_t[]){0}, 1);
    OTF2_CommRef origins = build_comm(to.trace, (uint32_t[]){1, 2}, 2);

    for (uint32_t rank = 0; rank < 3; rank++) {
        to.events = build_thread(to.trace, rank, 0);
        for (uint64_t time = 0; time < 300; time += 100)
            if (rank == 0) {
                build_call(to.trace, time, time + 30, "prepare");
                write_epoch(to, time + 30, time + 31, "MPI_Win_post", origins);
                write_epoch(to, time + 31, time + 100, "MPI_Win_wait", origins);
            } else if (rank == 1) {
                write_epoch(to, time, time + 1, "MPI_Win_start", target);
                write_epoch(to, time + 5, time + 32, "MPI_Win_complete", target);
            } else {
                write_epoch(to, time, time + 31, "MPI_Win_start", target);
                build_call(to.trace, time + 31, time + 91, "fill");
                write_epoch(to, time + 91, time + 100, "MPI_Win_complete", target);
            }
    }
    build_close(to.trace);

    const json_t *waits = ask("waits r");

    assert_waiting(waits, "late_post", 1, 3 * 0.025);
    assert_waiting(waits, "late_post", 2, 3 * 0.03);
    assert_waiting(waits, "early_wait", 0, 3 * 0.06);
    cr_assert_str_eq(text_at(row_named(waits, "waits", "MPI_Win_wait"), "cause_function"), "fill");
    assert_figure(row_named(waits, "critical_path", "prepare"), "time_s", 0.09);
    assert_figure(ask("snapshot r"), "efficiency.transfer", 0.9);
}

static void write_lock(struct writer to, uint64_t from, uint64_t until, uint32_t target,
                       OTF2_LockType type)
{
    build_enter(to.trace, from, "MPI_Win_lock");
    OTF2_EvtWriter_RmaRequestLock(to.events, NULL, until, WORLD, target, 0, type);
    build_leave(to.trace, until);
}

static void write_unlock(struct writer to, uint64_t from, uint64_t until, uint32_t target)
{
    build_enter(to.trace, from, "MPI_Win_unlock");
    OTF2_EvtWriter_RmaReleaseLock(to.events, NULL, until, WORLD, target, 0);
    build_leave(to.trace, until);
}

/* Rank 0 holds target 0 until 50. The others wait in the call that locks, in a flush and in the
 * call that unlocks, but for the last, which is slow on another target. */
Test(one_sided, only_a_conflicting_lock_is_waited_for)
{
    static const uint32_t TARGETS[] = {0, 0, 0, OTF2_UNDEFINED_UINT32, 1};
    struct writer to = start_window(5);

    for (uint32_t rank = 0; rank < 5; rank++) {
        to.events = build_thread(to.trace, rank, 0);
        write_lock(to, rank, rank == 1 || rank == 4 ? 52 : 10, TARGETS[rank],
                   rank == 0 ? OTF2_LOCK_EXCLUSIVE : OTF2_LOCK_SHARED);
        if (rank == 0)
            build_call(to.trace, 10, 50, "update");
        if (rank == 2)
            build_call(to.trace, 20, 53, "MPI_Win_flush");
        write_unlock(to,
                     rank == 0   ? 50
                     : rank == 3 ? 30
                                 : 55,
                     rank == 0 ? 51 : 56 + rank, TARGETS[rank]);
    }
    build_close(to.trace);

    const json_t *waits = ask("waits r"), *advice = value_at(ask("snapshot r"), "advice.0");

    assert_waiting(waits, "lock_contention", 1, 0.049);
    assert_waiting(waits, "lock_contention", 2, 0.03);
    assert_waiting(waits, "lock_contention", 3, 0.02);
    cr_assert_eq(length_at(waits, "waits"), 3);
    cr_assert_str_eq(text_at(advice, "kind"), "lock_contention");
    cr_assert_str_eq(text_at(advice, "function"), "update");
}

/* Each holder's unlock returns only after the next holder is done. */
Test(one_sided, a_slow_unlock_does_not_change_the_order_of_holders)
{
    struct writer to = start_window(3);

    to.events = build_thread(to.trace, 0, 0);
    write_lock(to, 0, 1, 0, OTF2_LOCK_EXCLUSIVE);
    write_unlock(to, 50, 90, 0);
    to.events = build_thread(to.trace, 1, 0);
    write_lock(to, 10, 51, 0, OTF2_LOCK_EXCLUSIVE);
    write_unlock(to, 60, 80, 0);
    to.events = build_thread(to.trace, 2, 0);
    write_lock(to, 20, 21, 0, OTF2_LOCK_EXCLUSIVE);
    build_call(to.trace, 30, 61, "MPI_Win_flush");
    write_unlock(to, 70, 71, 0);
    build_close(to.trace);

    const json_t *waits = ask("waits r");

    assert_waiting(waits, "lock_contention", 1, 0.04);
    assert_waiting(waits, "lock_contention", 2, 0.03);
    cr_assert_eq(length_at(waits, "waits"), 2);
}

/* Rank 1's library takes the lock only in the unlock, which begins during the holder's flush. */
Test(one_sided, a_holders_flush_does_not_wait_for_the_next_in_line)
{
    struct writer to = start_window(2);

    to.events = build_thread(to.trace, 0, 0);
    write_lock(to, 0, 1, 0, OTF2_LOCK_EXCLUSIVE);
    build_call(to.trace, 2, 40, "MPI_Win_flush");
    write_unlock(to, 50, 51, 0);
    to.events = build_thread(to.trace, 1, 0);
    write_lock(to, 20, 21, 0, OTF2_LOCK_EXCLUSIVE);
    write_unlock(to, 30, 60, 0);
    build_close(to.trace);

    const json_t *waits = ask("waits r");

    assert_waiting(waits, "lock_contention", 1, 0.02);
    cr_assert_eq(length_at(waits, "waits"), 1);
}

Test(one_sided, all_that_queue_in_their_unlocks_wait_for_the_holder)
{
    struct writer to = start_window(4);

    for (uint32_t rank = 0; rank < 4; rank++) {
        to.events = build_thread(to.trace, rank, 0);
        write_lock(to, 10 * rank, 10 * rank + 1, 0, OTF2_LOCK_EXCLUSIVE);
        write_unlock(to, rank == 0 ? 100 : 10 * rank + 5, 101 + rank, 0);
    }
    build_close(to.trace);

    const json_t *waits = ask("waits r");

    for (uint32_t rank = 1; rank < 4; rank++)
        assert_waiting(waits, "lock_contention", rank, 0.095 - 0.01 * rank);
    cr_assert_eq(length_at(waits, "causes"), 1);
    assert_number(waits, "causes.0.rank", 0);
}

/* Ranks 1 and 2 share the lock after rank 0. Rank 1's unlock outlasts rank 3's whole turn. */
Test(one_sided, a_shared_holders_slow_unlock_is_no_wait)
{
    struct writer to = start_window(4);

    to.events = build_thread(to.trace, 0, 0);
    write_lock(to, 0, 1, 0, OTF2_LOCK_EXCLUSIVE);
    write_unlock(to, 30, 31, 0);
    to.events = build_thread(to.trace, 1, 0);
    write_lock(to, 10, 32, 0, OTF2_LOCK_SHARED);
    write_unlock(to, 40, 90, 0);
    to.events = build_thread(to.trace, 2, 0);
    write_lock(to, 20, 32, 0, OTF2_LOCK_SHARED);
    write_unlock(to, 60, 61, 0);
    to.events = build_thread(to.trace, 3, 0);
    write_lock(to, 45, 62, 0, OTF2_LOCK_EXCLUSIVE);
    write_unlock(to, 80, 81, 0);
    build_close(to.trace);

    const json_t *waits = ask("waits r");

    assert_waiting(waits, "lock_contention", 1, 0.02);
    assert_waiting(waits, "lock_contention", 2, 0.01);
    assert_waiting(waits, "lock_contention", 3, 0.015);
}

/* The first release ends when its target is back in MPI. The second is as long, but the target is
 * in MPI all the while. The lock of all targets waits again. */
Test(one_sided, a_call_may_wait_for_its_target_to_call_mpi)
{
    struct writer to = start_window(2);

    to.events = build_thread(to.trace, 0, 0);
    for (uint64_t time = 0; time <= 100; time += 100) {
        write_lock(to, time, time + 1, 1, OTF2_LOCK_SHARED);
        write_unlock(to, time + 10, time + 92, 1);
    }
    build_collective(to.trace, 192, 193, OTF2_COLLECTIVE_OP_BARRIER, WORLD, 0);
    write_lock(to, 200, 251, OTF2_UNDEFINED_UINT32, OTF2_LOCK_SHARED);
    build_collective(to.trace, 251, 252, OTF2_COLLECTIVE_OP_BARRIER, WORLD, 0);
    build_thread(to.trace, 1, 0);
    build_call(to.trace, 0, 90, "solve");
    build_collective(to.trace, 90, 193, OTF2_COLLECTIVE_OP_BARRIER, WORLD, 0);
    build_collective(to.trace, 250, 252, OTF2_COLLECTIVE_OP_BARRIER, WORLD, 0);
    build_close(to.trace);

    const json_t *waits = ask("waits r");

    assert_waiting(waits, "wait_for_progress", 0, 0.08 + 0.05);
    cr_assert_str_eq(text_at(row_named(waits, "waits", "MPI_Win_unlock"), "cause_function"),
                     "solve");
}
