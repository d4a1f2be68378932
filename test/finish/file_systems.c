/* Tests what a cluster's file systems and its scheduler ask of a result. */
#include "common/format/watch.h"
#include "test/finish/counted.h"

#include <stdlib.h>
#include <string.h>

/* `watchers` and `programs` print the ids of this result's own processes. `seen FUNCTION CALLS`
 * tells whether a reader without the folder ./local finds that many calls. */
#define LOCAL_TOOLS                                                                                \
    SHELL_TOOLS                                                                                    \
    "mkdir -p local; export TPROF_BUFFER_DIR=$PWD/local TPROF_DIR=result\n"                        \
    "watchers() { for file in local/*/process; do od -An -tu4 -j%zu -N4 $file; done; }\n"          \
    "programs() { ls result/traces.spool/processes | sed 's/.*-//; s/[.].*//'; }\n"                \
    "elsewhere() { unshare -rm sh -c 'mount -t tmpfs none local && exec \"$@\"' - \"$@\"; }\n"     \
    "seen() { elsewhere tprof summary result --format csv 2>&1 | grep -q \"$1.*,$2,\"; }\n"
#define WATCHER_PID offsetof(struct spool_process_file, pulse.watcher_pid)

#define LOST_SECONDS "last seconds may be missing"

static void build_stuck(void)
{
    run_ok("mpicc.openmpi -g " PROGRAMS "/stuck.c -o stuck");
}

/* 20,000 barriers fill several buffers. */
Test(local_buffers, a_hung_job_that_is_killed_with_its_watchers_shows_where_it_stood)
{
    build_stuck();
    run_ok(LOCAL_TOOLS
           "mpirun.openmpi -n 2 tracerun ./stuck 20000 & job=$!\n"
           "await seen MPI_Recv 2; kill -KILL $(watchers); kill -KILL $(programs) || true\n"
           "wait $job || true; rm -r local/*",
           WATCHER_PID);

    const json_t *info = report("info result");

    cr_assert_eq(calls_of(report("summary result"), "MPI_Barrier"), 40000);
    cr_assert_str_eq(text_at(info, "ranks.0.last_mpi_call"), "MPI_Recv");
    cr_assert_str_eq(text_at(info, "ranks.1.last_mpi_call"), "MPI_Recv");
    cr_assert_str_eq(text_at(info, "ranks.1.state"), "died");
    assert_contains(run_ok("tprof info result"), LOST_SECONDS);
    assert_contains(run_ok("otf2-print -G result/traces.otf2"), "TPROF::STANDING::OPERATION");
    assert_valid("result");
}

Test(local_buffers, an_abort_loses_nothing_when_the_folder_is_emptied)
{
    build_stuck();
    run_ok(LOCAL_TOOLS "touch abort; expect_status 3 mpirun.openmpi -n 2 tracerun ./stuck 3\n"
                       "rm -r local/*",
           WATCHER_PID);
    cr_assert_eq(calls_of(report("summary result"), "MPI_Barrier"), 6);
    cr_assert_str_eq(text_at(report("info result"), "ranks.0.last_mpi_call"), "MPI_Abort");
    assert_valid("result");
}

/* Each round outlasts several copies, between which the record of its polls changes in place. */
Test(local_buffers, the_copies_of_a_rank_that_polls_are_exact)
{
    run_ok("mpicc.openmpi " PROGRAMS "/polls.c -o polls");
    run_ok(LOCAL_TOOLS "expect_status 3 mpirun.openmpi -n 1 tracerun ./polls; rm -r local/*",
           WATCHER_PID);

    const json_t *summary = report("summary result");

    cr_assert_eq(calls_of(summary, "MPI_Iprobe"), 5 * 200);
    cr_assert_eq(calls_of(summary, "MPI_Barrier"), 5);
    assert_valid("result");
}

/* The watcher is held up until the folder has been emptied, and the program has gone on meanwhile.
 */
Test(local_buffers, a_watcher_that_is_slower_than_the_emptying_saves_everything)
{
    build_counted();
    run_ok(LOCAL_TOOLS "./counted 50000 2 3 wait & job=$!; await test -e waiting\n"
                       "await seen work 50000; watcher=$(watchers); kill -STOP $watcher\n"
                       "kill -KILL $job; expect_status 137 wait $job; rm -r local/*\n"
                       "kill -CONT $watcher",
           WATCHER_PID);
    assert_lacks(run_ok("tprof info result"), "own host");
    assert_finished_with(50000, 2);
}

/* The child is old enough for its last calls to fall between two periodic copies. */
Test(local_buffers, a_child_that_becomes_a_short_helper_is_saved)
{
    write_text("child.c", "#include <unistd.h>\nvoid work(void) {}\n"
                          "int main(void) { if (fork() == 0) { work(); usleep(900000); work();\n"
                          "    execlp(\"sleep\", \"sleep\", \"0.01\", NULL); }\n"
                          "  while (access(\"go\", F_OK)) usleep(20000); }\n");
    run_ok("tracecc -O0 child.c -o child");
    run_ok(LOCAL_TOOLS "trap 'touch go; wait' EXIT; tracerun ./child & await seen work 2",
           WATCHER_PID);
}

Test(local_buffers, a_replaced_program_is_not_copied_again_and_again)
{
    build_counted();
    run_ok(LOCAL_TOOLS "trap 'touch go; wait' EXIT\n"
                       "tracerun sh -c 'exec ./counted 5 0 0 wait' & await seen work 5\n"
                       "copied() { stat -c %%y result/traces.spool/processes/*.$1/process; }\n"
                       "copied_since() { test \"$(copied 1)\" != \"$1\"; }\n"
                       "next_copy() { await copied_since \"$(copied 1)\"; }\n"
                       "next_copy; next_copy; before=$(copied 0); next_copy; next_copy; next_copy\n"
                       "test \"$(copied 0)\" = \"$before\"",
           WATCHER_PID);
}

/* The last copy is older than many flushes, and in the second round than the cut of the stream. */
Test(local_buffers, a_stale_copy_takes_nothing_away_from_later_flushes)
{
    write_text("late.c", "#include <signal.h>\n#include <unistd.h>\n"
                         "void work(void) {}\n"
                         "int main(void) { work(); while (access(\"go\", F_OK)) usleep(20000);\n"
                         "  for (int i = 0; i < 500000; i++) work(); raise(SIGKILL); }\n");
    run_ok("tracecc -O0 late.c -o late");
    for (int round = 0; round < 2; round++) {
        run_ok(LOCAL_TOOLS "rm -rf result go; TPROF_THROTTLE=off TPROF_DETAIL=%s ./late & job=$!\n"
                           "await seen work 1; kill -KILL $(watchers); touch go\n"
                           "expect_status 137 wait $job; rm -r local/*",
               WATCHER_PID, round == 0 ? "all" : "500K");

        long calls = calls_of(report("summary result"), "work");
        const char *info = run_ok("tprof info result");

        /* A buffer has 32,768 words, and a call takes two. */
        cr_assert(calls > 500001 - 16384 && calls <= 500001, "%ld calls", calls);
        assert_contains(info, LOST_SECONDS);
        assert_lacks(info, "damaged");
        assert_valid("result");
    }
}

Test(file_systems, a_result_needs_neither_hard_links_nor_locks)
{
    run_ok("mpicc.openmpi " PROGRAMS "/together.c -o together\n"
           "mpirun.openmpi -n 4 strace -f -o /dev/null --seccomp-bpf -e 'trace=/^link,flock'"
           " -e 'inject=/^link,flock:error=EOPNOTSUPP' tracerun --ranks 0-3 -o result ./together");
    cr_assert_str_eq(run_ok("ls -A -I 'samples*' result*"), "traces\ntraces.def\ntraces.otf2\n");
    cr_assert_eq(calls_of(report("summary result"), "MPI_Barrier"), 400);
    assert_valid("result");
}

/* The first process stands still before or after each step of writing the launch's key. */
Test(file_systems, two_launches_that_claim_one_name_at_once_stay_apart)
{
    build_counted();
    for (int nth = 1; nth <= 4; nth++) {
        run_ok(SHELL_TOOLS "rm -rf result* waiting go; export TPROF_DIR=result\n"
                           "stop_at %s %d ./counted 5 0 0 exit\n"
                           "./counted 7 0 0 wait & second=$!; await test -e waiting\n"
                           "resume; touch go; wait $second",
               nth <= 2 ? "renameat2" : "mkdirat", nth <= 2 ? nth : nth - 1);

        long first = calls_of(report("summary result"), "work");

        cr_assert(first == 5 || first == 7, "%ld calls", first);
        cr_assert_eq(first + calls_of(report("summary result-*"), "work"), 12);
    }
}

/* Like NFS, bindfs renames a file that is deleted while it is open. A relative path is of no use as
 * a folder for buffers, so the second run has them mapped in the result. */
Test(file_systems, nothing_stays_where_an_open_file_cannot_be_deleted)
{
    build_counted();
    run_ok("mpicc.openmpi " PROGRAMS "/together.c -o together; mkdir disk fuse");
    write_text("fuse.sh", SHELL_TOOLS
               "bindfs -f --no-allow-other disk fuse & trap 'umount -l fuse' EXIT\n"
               "await mountpoint -q fuse\n"
               "mpirun.openmpi -n 3 tracerun -o fuse/job ./together; ls -A -I 'samples*' disk/job\n"
               "TPROF_BUFFER_DIR=none TPROF_DIR=fuse/result ./counted 5 2 0 exit\n"
               "await test ! -e disk/result/traces.spool.old; mv disk/result .\n");
    cr_assert_str_eq(run_ok("unshare -rm bash -e fuse.sh"), "traces\ntraces.def\ntraces.otf2\n");
    cr_assert_eq(calls_of(report("summary disk/job"), "MPI_Barrier"), 300);
    assert_finished_with(5, 2);
}

static double operations(int ranks, const char *options)
{
    return number_in(run_ok("IN_TURN=1 \"$SRC\"/bench/files/count %d together %s >all\n"
                            "grep -vc /modules operations",
                            ranks, options));
}

/* The difference between two runs leaves out what a run does only once. The copying of binaries is
 * left out too, since it depends on how long a run takes. */
Test(file_systems, a_rank_makes_few_metadata_operations)
{
    run_ok("mpicc.openmpi " PROGRAMS "/together.c -o together; mkdir local");

    double beside = (operations(6, "") - operations(1, "")) / 5;
    double local = (operations(6, "--buffer-dir local") - operations(1, "--buffer-dir local")) / 5;

    cr_assert(beside > 20 && beside <= 80, "%.1f with the buffers in the result", beside);
    cr_assert(local > 20 && local <= 69, "%.1f with node-local buffers", local);
}

#define LAUNCH_OF "export SLURM_JOB_ID=7 SLURM_STEP_ID=0 TPROF_DIR=result SLURM_NTASKS="

Test(many_ranks, those_that_run_one_after_the_other_are_merged_once)
{
    build_counted();
    run_ok(LAUNCH_OF
           "40\n"
           "for i in {1..39}; do SLURM_PROCID=$((i * 7 %% 40)) ./counted 1 0 0 exit; done\n"
           "test ! -e result/traces.otf2; cp -r result early\n"
           "SLURM_PROCID=0 ./counted 1 0 0 exit");
    assert_finished_with(40, 0);
    cr_assert_eq(calls_of(report("summary early"), "work"), 39);
}

/* The claims say that eight ranks of an MPI job have written here. */
Test(many_ranks, a_small_share_without_the_first_rank_gets_its_archive_when_it_is_read)
{
    static const struct {
        int ranks, first;
        bool waits;
    } cases[] = {{32, 1, false}, {33, 0, false}, {33, 1, true}};

    build_counted();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *said =
            run_ok(SHELL_TOOLS LAUNCH_OF
                   "%d; unset TPROF_DIR TPROF_QUIET; rm -rf tprof-* waiting go\n"
                   "SLURM_PROCID=1 ./counted 5 0 0 wait 2>&1 & job=$!\n"
                   "await test -e waiting; test -L .tprof-*; cd tprof-*/traces.spool\n"
                   "cp key job; touch claims/rank-{%d..%d} ../../go; wait $job",
                   cases[i].ranks, cases[i].first, cases[i].first + 7);

        cr_assert_eq(run("test -e tprof-*/traces").status, cases[i].waits);
        cr_assert_eq(strstr(said, "tprof finish") != NULL, cases[i].waits, "%s", said);
        run_ok("test ! -L .tprof-*");
        cr_assert_eq(calls_of(report("summary tprof-*"), "work"), 5);
    }
}
