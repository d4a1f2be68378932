/* No call is lost or doubled, wherever a run dies or is read. */
#include "test/long/wandering.h"
#include "test/support/random.h"

#define WANDER SMALL_BUFFERS " TPROF_DETAIL=100k TPROF_DIR=result"

/* One more call may have begun. */
static void assert_has_counted_calls(const char *when)
{
    long calls = calls_of(report("summary result"), "leaf"), counted = counted_calls();

    cr_assert(calls == counted || calls == counted + 1,
              "%s: %ld calls, but the program counted %ld", when, calls, counted);
    assert_lacks(run_ok("tprof info result"), "damaged");
    assert_valid_partial("result");
}

Test(deaths, within_flushes_and_checkpoints)
{
    static const char *const calls[] = {"pwrite64",  "pwrite64", "close",
                                        "ftruncate", "pread64",  "renameat2"};
    const char *wanted = getenv("TORTURE_ROUNDS");
    long rounds = wanted != NULL ? strtol(wanted, NULL, 10) : 12;
    uint64_t seed = 1;
    char when[100];

    build_wander();
    run_ok(WANDER " strace -o all ./wander 1 10000 100000000");
    for (long round = 0; round < rounds; round++) {
        const char *call = calls[round % 6];
        /* Those before the program's first step do not count. */
        long before = (long)number_in(
            run_ok("sed '/^ftruncate([0-9]*, 8)/q' all | { grep -c '^%s(' || true; }", call));
        long all = (long)number_in(run_ok("grep -c '^%s(' all", call));

        cr_assert_gt(all, before, "no flush calls %s", call);
        snprintf(when, sizeof when, "%s:signal=KILL:when=%ld", call,
                 before + 1 + (long)random_below(&seed, (uint64_t)(all - before) * 9 / 10));
        run_expecting(KILLED,
                      "rm -r result; " WANDER
                      " strace -o /dev/null -e trace=%s -e inject=%s ./wander 1 10000 100000000",
                      call, when);
        assert_has_counted_calls(when);
    }
}

/* A report ends at the present. Tiny steps keep the program's own clock behind the real one. */
Test(deaths, a_live_run_has_the_calls_so_far)
{
    build_wander();
    run_ok(
        WANDER
        " ./wander 1 1000000000 40 & trap \"kill -9 $!\" EXIT\n"
        "count() { od -An -t u8 count 2>/dev/null || echo 0; }\n"
        "until (($(count) > 50000)); do sleep 0.01; done\n"
        "for i in {1..10}; do\n"
        "    before=$(count); tprof summary result --format json >summary 2>notes; after=$(count)\n"
        "    calls=$(jq '.functions[] | select(.name == \"leaf\").calls' summary)\n"
        "    echo $before $calls $after; cat notes\n"
        "    ((before <= calls && calls <= after + 1)); expect_status 1 grep -q damaged notes\n"
        "done");
    run_ok("tprof finish result");
    assert_has_counted_calls("at the end");
}

Test(deaths, a_disk_that_others_fill_costs_only_single_events)
{
    build_wander();
    write_text("fill.sh",
               "mount -t tmpfs -o size=1g none disk\n"
               "STOP_AT=300000 TPROF_DIR=disk/result ./wander 1 1000000 1000 &\n"
               "trap \"kill -9 $!\" ERR\n"
               "until grep -q stopped /proc/$!/status; do test -e /proc/$!; sleep 0.01; done\n"
               "mount -o remount,size=$(df --output=used disk | tail -n 1 | tr -d ' ')k disk\n"
               "kill -CONT $!; wait $!; cp -r disk/result .\n");

    const char *said = run_expecting(0, "mkdir disk; unshare -rm bash -e fill.sh").err;

    cr_assert_eq(count_of(said, "nearly full"), 1, "%s", said);
    cr_assert_eq(calls_of(report("summary result"), "leaf"), 1000000);
    cr_assert(flag_at(report("info result"), "complete"));
}
