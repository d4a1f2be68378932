/* Tests that an error while converting loses nothing. */
#include "common/base/alloc.h"
#include "test/finish/counted.h"
#include "test/support/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The main thread's events then pass the 4 MiB that libotf2 holds back. */
#define MANY_CALLS 200000
#define SAMPLE_SIZE 30

/* What two finishings of one spool have in common. The clock's rate is measured anew. */
#define FINGERPRINT                                                                                \
    "ls -A result; cksum result/traces/*.evt $(find result -path '*.totals/0'); otf2-print -G "    \
    "result/traces.otf2 | grep -E "                                                                \
    "'^(REGION|IO_H)' | "                                                                          \
    "cksum;"                                                                                       \
    " otf2-print -I result/traces.otf2 | grep -E '^(Number of|Property)'"

struct sweep {
    const char *command; /* finishes ./result */
    long work, visits;
    const char *fingerprint;
    int failures;
};

/* Returns a line "CALL N" for each call on a file or a descriptor, from the first on the result. */
static const char *list_calls(struct sweep *sweep)
{
    const char *calls = run_ok("cp -r spool result; strace -o calls -e trace=%%file,%%desc %s\n"
                               "awk -F'(' '/^[a-z]/ { n[$1]++; begun += NR > 1 && /\"result/;"
                               " if (begun) print $1, n[$1] }' calls",
                               sweep->command);

    assert_finished_with(sweep->work, sweep->visits);
    sweep->fingerprint = run_ok(FINGERPRINT);
    return calls;
}

static void fail_once(struct sweep *sweep, const char *call, long nth, const char *error)
{
    struct outcome first = run("rm -rf result; cp -r spool result\n"
                               "strace -o calls -e trace=%s -e inject=%s:error=%s:when=%ld %s",
                               call, call, error, nth, sweep->command);

    cr_assert(first.status <= 1 && count_of(first.err, "\n") <= 1,
              "%s at %s %ld gives status %d: %s", error, call, nth, first.status, first.err);
    sweep->failures += first.status;

    struct outcome second = run("tprof summary result --format csv >summary.csv\n" FINGERPRINT);

    cr_assert(second.status == 0 && strcmp(second.out, sweep->fingerprint) == 0,
              "after %s at %s %ld: %s%s\nshould be\n%s", error, call, nth, second.err, second.out,
              sweep->fingerprint);
}

/* Makes calls of the command fail, each in a run of its own: a sample, or with FINISH_SWEEP=1 all
 * of them. FINISH_SEED chooses the sample and the errors. */
static void run_sweep(struct sweep sweep)
{
    static const char *const errors[] = {"EIO", "ESTALE", "EMFILE", "ENOSPC"};
    uint64_t seed = (uint64_t)number_from_environment("FINISH_SEED", 1);
    const char *calls = list_calls(&sweep);
    int total = count_of(calls, "\n"), left = total;
    int wanted = number_from_environment("FINISH_SWEEP", 0) ? total : SAMPLE_SIZE;

    cr_assert_gt(total, 100);
    for (int needed = wanted; left > 0; left--, calls = strchr(calls, '\n') + 1) {
        char call[32];

        if (random_below(&seed, left) >= (uint64_t)needed)
            continue;
        needed--;
        snprintf(call, sizeof call, "%.*s", (int)strcspn(calls, " "), calls);
        fail_once(&sweep, call, (long)number_in(strchr(calls, ' ')),
                  errors[random_below(&seed, COUNT_OF(errors))]);
    }
    fprintf(stderr, "%d of %d calls were made to fail, and %d stopped the conversion\n", wanted,
            total, sweep.failures);
    cr_assert_gt(sweep.failures, 0);
}

#define CONVERTER TEST_LIB_DIR "/tprof/tprof-convert"

/* The program is kept from starting its converter, so that the test can start it on copies. */
Test(errors, at_a_normal_end_lose_nothing)
{
    build_counted();
    run_ok("TPROF_DIR=spool strace -f -o /dev/null -P '" CONVERTER "' -e inject=execve:error=ENOENT"
           " ./counted %d 2 3 exit; test ! -e spool/traces.otf2",
           MANY_CALLS);
    run_sweep((struct sweep){.command = "'" CONVERTER
                                        "' result \"$(ls spool/traces.spool/processes)\" quiet",
                             .work = MANY_CALLS,
                             .visits = 2});
}

Test(errors, after_a_death_lose_nothing)
{
    record_dead_run("200000 2 3");
    run_ok("mv dead spool");
    run_sweep((struct sweep){.command = "tprof finish result", .work = MANY_CALLS, .visits = 2});
}

Test(errors, in_a_summed_run_lose_nothing)
{
    setenv("TPROF_DETAIL", "500K", 1);
    record_dead_run("200000 2 3");
    run_ok("mv dead spool");
    run_sweep((struct sweep){.command = "tprof finish result", .work = MANY_CALLS, .visits = 2});
}

Test(errors, while_events_are_rewritten_lose_nothing)
{
    record_dead_run("10 17 1000");
    run_ok("mv dead spool");
    run_sweep((struct sweep){.command = "tprof finish result", .work = 10, .visits = 17});
}

Test(errors, a_spool_or_binary_that_cannot_be_read_is_named_and_tried_again)
{
    static const char *const faults[] = {
        "-P \"$(realpath result/traces.spool/processes/*/0.spool)\" -e inject=read:error=EIO",
        "-P \"$(realpath counted)\" -e inject=/^open:error=EIO"};

    record_dead_run("200000 0 0");
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        /* The watcher's copy would stand in for the binary. */
        run_ok("rm -rf result; cp -r dead result; rm -rf result/traces.spool/modules");
        assert_contains(run_expecting(1, "strace -o calls %s tprof finish result", faults[i]).err,
                        "(Input/output error)");
        run_ok("test ! -e result/traces.otf2; tprof finish result");
        assert_finished_with(MANY_CALLS, 0);
    }
}

Test(errors, a_lack_of_descriptors_loses_nothing)
{
    int failures = 0;

    record_dead_run("200000 2 3");
    for (int limit = 4; limit <= 8; limit++) {
        run_ok("rm -rf result; cp -r dead result");
        failures += run("prlimit --nofile=%d tprof finish result", limit).status != 0;
        run_ok("tprof finish result; rm -rf result/traces.spool.old");
        assert_finished_with(MANY_CALLS, 2);
    }
    cr_assert_gt(failures, 0);
}

Test(errors, a_disk_that_fills_up_halfway_gives_a_copy_or_one_message)
{
    build_counted();
    write_text("fill.sh",
               SHELL_TOOLS "mount -t tmpfs -o size=64m none disk\n"
                           "trap 'touch go' EXIT\n"
                           "TPROF_DIR=disk/result ./counted 1000000 0 0 wait 2>end.err &\n"
                           "await test -e waiting; head -c 3M /dev/zero >disk/spare\n"
                           "cat /dev/zero >disk/filler 2>/dev/null || test $? = 1\n"
                           "rm disk/spare; touch go; wait $!\n"
                           "tprof finish disk/result 2>finish.err || test $? = 1\n"
                           "TMPDIR=$PWD/disk tprof info disk/result 2>info.err || test $? = 1\n"
                           "tprof summary disk/result --format json >summary.json\n"
                           "rm disk/filler; tprof finish disk/result; cp -r disk/result .\n");
    run_ok("mkdir disk; unshare -rm bash -e fill.sh");
    cr_assert_str_eq(run_ok("grep -c 'No space left on device' {end,finish,info}.err"),
                     "end.err:1\nfinish.err:1\ninfo.err:1\n");
    cr_assert_eq(calls_of(json_load_file("summary.json", 0, NULL), "work"), 1000000);
    assert_finished_with(1000000, 1);
}

/* The first rank has its own process ids and its own folder for buffers, as on another host. */
Test(errors, a_rank_that_fails_to_convert_keeps_its_buffers_from_being_given_up)
{
    build_counted();
    run_ok("export SLURM_JOB_ID=7 SLURM_STEP_ID=0 SLURM_NTASKS=2 TPROF_DIR=result; mkdir local\n"
           "SLURM_PROCID=0 TPROF_BUFFER_DIR=$PWD/local unshare -rpf --mount-proc strace -f -o calls"
           " -e 'inject=/^rename(at)?$:error=EIO' ./counted 5 0 0 exit\n"
           "mv local unseen; SLURM_PROCID=1 ./counted 7 0 0 exit; tprof info result\n"
           "mv unseen local; tprof finish result");
    assert_finished_with(12, 0);
}

Test(errors, a_damaged_digest_keeps_the_spool)
{
    build_counted();
    run_ok("export SLURM_JOB_ID=7 SLURM_STEP_ID=0 SLURM_NTASKS=2 TPROF_DIR=result\n"
           "SLURM_PROCID=0 ./counted 5 0 0 exit; digest=$(ls result/traces.spool/*/*/digest)\n"
           "mv $digest good; echo bad >$digest; SLURM_PROCID=1 ./counted 7 0 0 exit\n"
           "tprof info result >damaged; mv good $digest; tprof finish result");
    assert_contains(run_ok("cat damaged"), "too damaged");
    assert_finished_with(12, 0);
}
