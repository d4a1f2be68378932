/* Tests that the work of other processes and libraries is recorded, or else named in the result. */
#include "test/record/toolchains.h"

#include <signal.h>

#define MEBIBYTE (1 << 20)

static const json_t *row_of_file(const char *name)
{
    return find_row(report("io result"), "files", "path", run_ok("printf $PWD/%s", name));
}

Test(unseen, the_io_of_forked_workers_is_recorded)
{
    run_ok("head -c 1000 /dev/zero >sample");
    trace(toolchains, "ending", "forks-workers");
    assert_valid("result");

    const json_t *info = report("info result");

    cr_assert_eq(number_at(row_of_file("sample"), "bytes_read"), 2000);
    cr_assert_eq(number_at(report("snapshot result"), "io.workers.bytes_read"), 2000);
    assert_contains(run_ok("tprof summary result"), "The sums include processes 1-2");
    assert_lacks(run_ok("tprof io --ranks 0 result"), "The sums include");
    cr_assert_eq(process_count(info), 3);
    cr_assert_eq(number_at(info, "rank_count"), 1);
    cr_assert_str_eq(text_at(info, "processes.1.state"), "terminated");
    cr_assert(is_complete(info));
}

Test(unseen, the_io_of_a_started_program_is_recorded_or_named)
{
    build(toolchains, "ending");
    run_ok("head -c %d /dev/zero >sample; echo x >small\n"
           "tracerun -o result sh -ec 'md5sum sample; ./ending runs \"md5sum sample; cksum small\";"
           " md5sum sample'",
           2 * MEBIBYTE);
    assert_valid("result");
    cr_assert_eq(number_at(row_of_file("sample"), "bytes_read"), 2 * MEBIBYTE,
                 "the script's own commands are no workers");
    cr_assert_eq(process_count(report("info result")), 2);
    assert_contains(run_ok("tprof io result"), "cksum is left out: the program started it");
    assert_contains(run_ok("tprof io result"), "md5sum is left out: the program did not start it");
}

Test(unseen, a_worker_that_starts_before_the_program_is_kept_is_recorded_or_named)
{
    run_ok("TPROF_CC=gcc tracecc -finstrument-functions-exclude-function-list=main " PROGRAMS
           "/ending.c -o ending; head -c %d /dev/zero >sample",
           MEBIBYTE);
    for (int later = 0; later <= 3; later += 3) {
        run_ok("rm -rf result; TPROF_DIR=result ./ending forks-early %d", later);
        cr_assert_eq(number_at(row_of_file("sample"), "bytes_read"), (1 + later) * MEBIBYTE);
        assert_lacks(run_ok("tprof io result"), "left out");
    }
    run_ok("rm -r result; TPROF_DIR=result ./ending forks-early never");
    assert_contains(run_ok("tprof io result"), "it ended before the program first used");
}

Test(unseen, a_plain_program_is_not_replaced_by_a_command_that_it_runs)
{
    build(toolchains, "ending");
    run_ok("head -c %d /dev/zero >sample\n"
           "tracerun -o busy plain/ending computes-and-runs 'md5sum sample'\n"
           "tracerun -o behind sh -ec 'plain/ending computes-and-runs true; md5sum sample; true'\n"
           "tracerun -o series sh -ec 'for i in 1 2 3 4; do sleep 0.1; md5sum sample; done'",
           MEBIBYTE);
    assert_contains(text_at(report("info busy"), "ranks.0.command"), "plain/ending");
    assert_contains(text_at(report("info behind"), "ranks.0.command"), "plain/ending");
    cr_assert_gt(number_at(report("info behind"), "elapsed_s"), 0.19);
    assert_valid("behind");
    cr_assert_eq(number_at(report("info series"), "rank_count"), 4);
    cr_assert_eq(number_at(report("io busy"), "bytes_read"), MEBIBYTE);
    assert_lacks(run_ok("tprof io busy"), "left out");
}

static const char *state_of_worker(const char *start, int signal)
{
    run_ok("rm -rf result; %s | TPROF_DIR=result %s signals-worker %d", until_watched("result", 2),
           start, signal);
    return text_at(report("info result"), "processes.0.state");
}

Test(unseen, a_worker_that_crashes_has_died_and_one_that_is_asked_to_end_has_not)
{
    bool knows_signals = kernel_tells_endings();

    build(toolchains, "ending");
    run_ok("echo x >sample");
    cr_assert_str_eq(state_of_worker("./ending", SIGKILL), "terminated");
    cr_assert_str_eq(state_of_worker("./ending", SIGSEGV), knows_signals ? "died" : "terminated");
    cr_assert_str_eq(state_of_worker("tracerun plain/ending", SIGSEGV), "died");
    cr_assert_str_eq(state_of_worker("tracerun plain/ending", SIGTERM),
                     knows_signals ? "terminated" : "died");
    /* A script that passes on its program's failure has not asked for that end. */
    run_ok("echo 'plain/ending stands-still <sample & read; kill $!; wait $!' >job.sh\n"
           "{ until grep -qs still out; do sleep 0.01; done; %s; } |\n"
           "expect_status 143 tracerun -o job bash job.sh >out",
           until_watched("job", 2));
    cr_assert_not(is_complete(report("info job")));
}

Test(unseen, a_static_program_behind_a_script_is_named)
{
    static const char *const starters[] = {
        "sh -ec './static floods 1; ./static floods 1'", "bash -ec 'static floods 1; true'",
        "env static floods 1",
        "python3 -c 'import os; os.waitpid(os.posix_spawnp(\"static\", [\"-\", \"floods\", \"1\"],"
        " os.environ), 0)'"};

    run_ok("gcc -static " PROGRAMS "/life.c -o static");
    for (size_t i = 0; i < sizeof starters / sizeof *starters; i++) {
        struct outcome outcome =
            run_expecting(0, "rm -rf result; PATH=$PATH:$PWD tracerun -o result %s", starters[i]);

        assert_contains(outcome.out, "done");
        cr_assert_eq(count_of(outcome.err, "static is statically linked"), 1, "%s", outcome.err);
        assert_contains(run_ok("tprof info result"), "static is statically linked");
    }
}

Test(unseen, a_library_that_is_loaded_past_the_wrappers_is_named)
{
    trace(toolchains, "ending", "loads deep");
    assert_contains(run_ok("tprof info result"), "libm.so.6 was loaded with RTLD_DEEPBIND");
    assert_contains(run_ok("tprof io result"), "RTLD_DEEPBIND");
    assert_contains(trace(toolchains, "ending", "loads apart").out, "1\n1\n");
    assert_contains(run_ok("tprof info result"), "libm.so.6 was loaded into another namespace");
    trace(toolchains, "ending", "loads");
    assert_lacks(run_ok("tprof info result"), "RTLD_DEEPBIND");
}

Test(unseen, a_phase_whose_name_is_cut_off_gets_a_note)
{
    write_text("long.c", "#include <tprof.h>\n"
                         "int main(int n, char **w) { tprof_begin(w[1]); tprof_end(w[1]); }\n");
    run_ok("tracecc long.c -o long; TPROF_DIR=whole ./long $(printf %%04096d 1)\n"
           "TPROF_DIR=cut ./long $(printf %%04097d 1)");
    assert_lacks(run_ok("tprof info whole"), "cut off");
    assert_contains(run_ok("tprof info cut"), "cut off after 4096 bytes");
}
