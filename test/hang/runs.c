/* Real programs that hang, or only seem to. Each waits for seconds, so several run side by side. */
#include "test/support/result.h"

#include <stdlib.h>
#include <string.h>

#define SCENES "\"$SRC/test/hang/programs/scenes.c\""
#define FLAGS "-g -O1 -fno-optimize-sibling-calls -pthread"

/* Each line of `runs` has the arguments of test/hang/observe. */
static void observe(const char *runs)
{
    write_text("runs", runs);
    run_ok("xargs -L 1 -P 0 \"$SRC/test/hang/observe\" <runs");
}

static json_t *snapshot_of(const char *folder, const char *when)
{
    json_t *snapshot = json_loads(run_ok("cat %s/%s.json", folder, when), 0, NULL);

    cr_assert_not_null(snapshot);
    return snapshot;
}

/* Both snapshots must have one piece of advice, of that kind. Returns that of the killed run. */
static json_t *assert_hangs(const char *folder, const char *kind, const char *text)
{
    json_t *snapshots[] = {snapshot_of(folder, "live"), snapshot_of(folder, "killed")};

    for (int i = 0; i < 2; i++) {
        cr_assert_str_eq(text_at(snapshots[i], "hang.verdict"), kind, "%s", folder);
        cr_assert_eq(length_at(snapshots[i], "advice"), 1);
        cr_assert_str_eq(text_at(snapshots[i], "advice.0.kind"), kind);
        cr_assert_not(flag_at(snapshots[i], "healthy"));
        assert_contains(text_at(snapshots[i], "advice.0.text"), text);
    }
    return snapshots[1];
}

static void assert_gets_on(const char *folder)
{
    for (int i = 0; i < 2; i++) {
        json_t *snapshot = snapshot_of(folder, i == 0 ? "live" : "killed");

        cr_assert_str_eq(text_at(snapshot, "hang.verdict"), "none", "%s", folder);
        if (length_at(snapshot, "advice") == 0)
            continue;
        cr_assert_null(find_row(snapshot, "advice", "kind", "hang"));
        cr_assert_null(find_row(snapshot, "advice", "kind", "deadlock"));
    }
}

static void assert_waits(const json_t *snapshot, size_t rank, const char *call, const char *peers,
                         int tag)
{
    json_t *row = json_array_get(array_at(snapshot, "standing"), rank);

    assert_number(row, "rank", rank);
    cr_assert_str_eq(text_at(row, "call"), call);
    cr_assert_str_eq(text_at(row, "waits_for"), peers);
    if (tag >= 0)
        assert_number(row, "tag", tag);
    cr_assert_geq(number_at(row, "for_s"), 1);
}

Test(hang, messages_deadlock)
{
    run_ok("mpicc.openmpi " FLAGS " " SCENES " -o plain & mpicc.mpich " FLAGS " " SCENES
           " -o mpich; wait $!\n"
           "tracecc " FLAGS " " SCENES " -o hooked\n"
           "mpifort.openmpi -g \"$SRC/test/hang/programs/stuck.f90\" -o fortran");
    observe("wildcard deadlock openmpi 2 ../hooked wildcard\n"
            "sends deadlock openmpi 3 tracerun ../plain sends\n"
            "tags deadlock openmpi 2 env STEPS=50000 tracerun --detail 64K ../plain tags\n"
            "requests deadlock mpich 3 tracerun ../mpich requests\n"
            "ways deadlock openmpi 4 ../hooked ways\n"
            "fortran.run deadlock openmpi 2 tracerun ../fortran\n");

    json_t *snapshot = assert_hangs("wildcard", "deadlock", "from any rank with tag 9");

    assert_waits(snapshot, 1, "MPI_Recv", "any", 9);
    cr_assert_str_eq(text_at(snapshot, "standing.1.communicator"), "MPI_COMM_WORLD");
    cr_assert_str_eq(text_at(snapshot, "advice.0.function"), "receive");
    cr_assert_eq(atoi(strrchr(text_at(snapshot, "advice.0.site"), ':') + 1),
                 number_in(run_ok("grep -n '/. receive ./' " SCENES)));
    cr_assert_str_eq(text_at(snapshot, "places.0.ranks"), "0-1");
    assert_valid_partial("wildcard/result");

    snapshot = assert_hangs("sends", "deadlock", "0 -> 1 -> 2 -> 0");
    assert_contains(text_at(snapshot, "advice.0.text"), "MPI_Sendrecv");
    assert_contains(run_ok("cat sends/killed.txt"), "waiting for rank+1 to receive tag 7");

    snapshot = assert_hangs("tags", "deadlock",
                            "waits for tag 100, but an unreceived message to it from rank 0 has "
                            "tag 101");
    assert_waits(snapshot, 0, "MPI_Barrier", "1", -1);
    run_ok("test -d tags/result/traces.totals");
    assert_valid_partial("tags/result");

    /* Its other receive and both of its sends have long ended. */
    snapshot = assert_hangs("requests", "deadlock", "rank 2 is stuck too");
    assert_waits(snapshot, 1, "MPI_Waitall", "0", 1);
    assert_number(snapshot, "hang.odd_rank", 1);
    assert_number(snapshot, "advice.0.rank", 1);

    snapshot = assert_hangs("ways", "deadlock", "0 -> 1 -> 2 -> 3 -> 0");
    assert_waits(snapshot, 0, "MPI_Test", "1", 10);
    assert_waits(snapshot, 1, "MPI_Iprobe", "2", 11);
    assert_waits(snapshot, 2, "MPI_Probe", "3", 12);
    assert_waits(snapshot, 3, "MPI_Sendrecv", "0", 13);

    assert_waits(assert_hangs("fortran.run", "deadlock", "stuck.f90:14"), 0, "MPI_Recv", "1", 5);
}

Test(hang, collectives_deadlock_and_ranks_leave)
{
    run_ok("mpicc.openmpi " FLAGS " " SCENES " -o plain");
    observe("part deadlock openmpi 4 tracerun ../plain part\n"
            "collectives deadlock openmpi 2 tracerun ../plain collectives\n"
            "communicators deadlock openmpi 2 tracerun ../plain communicators\n"
            "meetings deadlock openmpi 2 tracerun ../plain meetings\n"
            "finalizes hang openmpi 2 tracerun ../plain finalizes\n"
            "aborts ends openmpi 2 tracerun ../plain aborts\n"
            "orphans ends openmpi 2 tracerun ../plain orphans\n");

    json_t *snapshot = assert_hangs("part", "deadlock", "ranks 1,3 wait for each other");

    assert_waits(snapshot, 1, "MPI_Recv", "3", 3);
    cr_assert_str_eq(text_at(snapshot, "standing.1.communicator"), "odd");
    assert_hangs("collectives", "deadlock", "calls on MPI_COMM_WORLD do not match");
    snapshot = assert_hangs("communicators", "deadlock", "Check the communicators");
    assert_waits(snapshot, 1, "MPI_Wait", "0", -1);
    cr_assert_str_eq(text_at(snapshot, "standing.1.communicator"), "copy");
    snapshot = assert_hangs("meetings", "deadlock", "do not match");
    assert_waits(snapshot, 0, "MPI_Win_fence", "1", -1);
    assert_waits(snapshot, 1, "MPI_File_write_ordered", "0", -1);
    assert_valid_partial("meetings/result");
    snapshot = assert_hangs("finalizes", "hang", "Rank 0 is in MPI_Finalize");
    cr_assert_str_eq(text_at(snapshot, "standing.0.state"), "finalizing");
    assert_contains(run_ok("tprof summary --top 0 finalizes/result"), "MPI_Comm_free");
    cr_assert_str_eq(text_at(snapshot_of("aborts", "killed"), "standing.0.state"), "aborted");
    snapshot = snapshot_of("orphans", "killed");
    cr_assert_not(flag_at(snapshot, "complete"));
    /* Open MPI ends a rank one second after its launcher, so the wait may be shorter than that. */
    cr_assert_str_eq(text_at(snapshot, "standing.1.call"), "MPI_Recv");
    cr_assert_str_eq(text_at(snapshot, "standing.1.waits_for"), "0");
    assert_number(snapshot, "standing.1.tag", 6);

    /* A view of the time before gets the ordinary report. */
    cr_assert_null(json_object_get(report("snapshot --to 0.5 finalizes/result"), "hang"));
}

Test(hang, own_code_holds_up_or_gets_on)
{
    run_ok("mpicc.openmpi -fopenmp " FLAGS " " SCENES " -o plain & tracecc " FLAGS " " SCENES
           " -o hooked; wait $!");
    observe("computes hang openmpi 3 tracerun ../plain computes\n"
            "sleeps hang openmpi 2 tracerun ../plain sleeps\n"
            "threads hang openmpi 2 ../hooked threads\n"
            "asleep hang openmpi 2 tracerun ../plain threads-asleep\n"
            "idle deadlock openmpi 2 tracerun ../plain threads-idle\n"
            "steps none openmpi 2 ../hooked steps\n"
            "overlaps none openmpi 2 ../hooked overlaps\n"
            "writes none openmpi 2 tracerun ../plain writes\n");

    json_t *snapshot = assert_hangs("computes", "hang", "ranks 0,2 wait for rank 1");

    cr_assert_str_eq(text_at(snapshot, "advice.0.function"), "spin");
    assert_number(snapshot, "advice.0.rank", 1);
    snapshot = assert_hangs("sleeps", "hang", "Rank 1 is in doze");
    assert_waits(snapshot, 0, "MPI_Finalize", "1", -1);
    assert_hangs("threads", "hang", "is in spin");
    assert_hangs("asleep", "hang", "ranks 0-1 wait for threads of ranks 0-1");
    assert_hangs("idle", "deadlock", "wait for each other");
    assert_gets_on("steps");
    assert_gets_on("overlaps");
    assert_gets_on("writes");
}

Test(hang, the_mended_example_has_no_standings)
{
    run_ok("tracecc -g \"$SRC/examples/ring/ring.c\" -o ring");
    assert_contains(run_ok("TPROF_DIR=result mpirun -n 3 ./ring --fixed"), "block of rank 2");
    cr_assert_null(json_object_get(report("snapshot result"), "hang"));
    assert_lacks(run_ok("otf2-print -G result/traces.otf2"), "STANDING");
}
