/* Tests what happens when the recorder runs out of room. The program must end as it does untraced,
 * with one warning at most. Single events give way first, and what fitted must be readable. */
#include "test/record/toolchains.h"

#include <stdlib.h>

#define CALLS 1000000
#define FLOOD "floods 1000000"

static void assert_stopped(struct outcome outcome, const char *reason)
{
    const json_t *info = report("info result");
    long recorded = calls_of(report("summary result"), "a");
    double lost = number_at(info, "lost_events");

    cr_assert_eq(count_of(outcome.err, "tprof: recording stops"), 1, "%s", outcome.err);
    cr_assert_eq(count_of(outcome.err, "tprof: ") - count_of(outcome.err, "the result is in"), 1,
                 "%s", outcome.err);
    cr_assert_not(is_complete(info));
    cr_assert(recorded > 1000 && recorded < CALLS);
    cr_assert_leq(labs(2 * (CALLS - recorded) - (long)lost), 4, "%ld recorded, %.0f events lost",
                  recorded, lost);
    assert_contains(run_ok("tprof info result"), reason);
    assert_contains(run_ok("tprof summary result"), "missing");
    assert_valid("result");
}

static void assert_summed(struct outcome outcome, int warnings)
{
    const json_t *info = report("info result");

    cr_assert_eq(count_of(outcome.err, "tprof: "), 1 + warnings, "%s", outcome.err);
    cr_assert_eq(count_of(outcome.err, "nearly full"), warnings, "%s", outcome.err);
    cr_assert(is_complete(info));
    cr_assert(number_at(info, "events") > 1000 && number_at(info, "events") < CALLS);
    cr_assert_eq(calls_of(report("summary result"), "a"), CALLS);
    assert_valid_partial("result");
}

Test(limits, max_size_bounds_the_trace)
{
    FOR_EACH_TOOLCHAIN (toolchain) {
        build(toolchain, "life");
        assert_summed(
            assert_same_run("plain/life " FLOOD,
                            "tracerun -o result --throttle off --max-size 300k ./life " FLOOD),
            0);
        cr_assert_leq(number_in(run_ok("cat result/traces/* result/traces.totals/* | wc -c")),
                      300 * 1024);
    }
}

Test(limits, helpers_that_have_ended_hold_little_room)
{
    const char *kib =
        run_ok("tracerun -o result bash -ec 'for i in {1..20}; do cat /etc/passwd >copy;"
               " done; du -sk result'");

    cr_assert_lt(number_in(kib), 4096, "their buffers would take 20 MiB, and take %s", kib);
}

Test(limits, a_small_disk_gets_a_trace_and_keeps_room_for_the_program)
{
    build(toolchains, "life");
    assert_summed(assert_same_run("plain/life " FLOOD,
                                  "mkdir disk; TPROF_THROTTLE=off TPROF_DIR=disk/result unshare -rm"
                                  " sh -c 'mount -t tmpfs -o size=1m none disk && ./life " FLOOD
                                  " && head -c 100k /dev/zero >disk/own &&"
                                  " test -f disk/result/traces.otf2 && cp -r disk/result .'"),
                  1);
    assert_contains(run_ok("tprof info result"), "The disk ran short");
}

/* strace makes the recorder's writes fail from some point on, as a quota would. */
Test(limits, a_quota_stops_the_recording)
{
    build(toolchains, "life");
    assert_stopped(assert_same_run("plain/life " FLOOD,
                                   "TPROF_THROTTLE=off TPROF_DIR=result strace -o /dev/null"
                                   " -e inject=pwrite64:error=EDQUOT:when=4+ ./life " FLOOD),
                   "quota");
}

Test(limits, a_file_size_limit_raises_no_signal)
{
    build(toolchains, "life");
    assert_summed(
        assert_same_run("plain/life " FLOOD,
                        "ulimit -f 500; TPROF_THROTTLE=off TPROF_DIR=result ./life " FLOOD),
        0);
}

Test(limits, a_spool_that_cannot_be_converted_is_kept_and_read)
{
    build(toolchains, "life");
    write_text("fill.sh", "mount -t tmpfs -o size=4m none disk\n"
                          "trap 'touch go' EXIT\n"
                          "TPROF_DIR=disk/result ./life ends hang &\n"
                          "while [ ! -e hanging ]; do sleep 0.02; done\n"
                          "cat /dev/zero >disk/filler 2>/dev/null || test $? = 1\n"
                          "touch go; wait $!\n"
                          "test ! -e disk/result/traces.otf2; tprof -s disk/result\n"
                          "rm disk/filler; tprof finish disk/result; cp -r disk/result .\n");

    struct outcome outcome = run_expecting(0, "mkdir disk; unshare -rm sh -e fill.sh");

    cr_assert_eq(count_of(outcome.err, "No space left on device"), 1, "%s", outcome.err);
    assert_contains(outcome.out, " 20000           0 ");
    cr_assert_eq(calls_of(report("summary result"), "a"), 20000);
    assert_valid("result");
}

Test(limits, a_directory_that_cannot_be_written_gets_one_warning)
{
    static const char *const places[] = {
        "TPROF_DIR=/proc/none/result", "TPROF_DIR=file/result",
        "unshare -rm sh -c 'mount -t tmpfs -o ro none disk && TPROF_DIR=disk/r exec \"$@\"' -",
        "unshare -rm sh -c 'mount -t tmpfs -o size=4k none disk && head -c 4k /dev/zero >disk/x &&"
        " TPROF_DIR=disk/r exec \"$@\"' -"};

    run_ok("mkdir disk; touch file");
    FOR_EACH_TOOLCHAIN (toolchain) {
        build(toolchain, "life");

        struct outcome outcome =
            run_expecting(0, "%s ./life forks", places[toolchain - toolchains]);

        cr_assert_str_eq(outcome.out, run_ok("plain/life forks"));
        cr_assert_eq(count_of(outcome.err, "\n"), 1, "%s", outcome.err);
        assert_contains(outcome.err, "tprof: cannot write a result");
    }
}

Test(limits, all_ranks_together_give_one_warning)
{
    build(toolchains, "ranks");

    struct outcome outcome =
        run_expecting(0, "mpirun.openmpi -n 3 tracerun -o /proc/none plain/ranks ends");

    cr_assert_eq(count_of(outcome.err, "tprof:"), 1, "%s", outcome.err);
}
