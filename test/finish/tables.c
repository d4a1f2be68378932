/* Tests processes whose mapping tables are too large to repeat for each thread. */
#include "test/finish/counted.h"

static double bytes_of_definitions(long threads)
{
    run_ok("rm -rf result log; TPROF_DIR=result ./counted 0 %ld %ld exit", threads, 10 * threads);
    assert_finished_with(0, threads);

    const json_t *log =
        find_row(report("io result"), "files", "path", run_ok("printf %%s \"$(realpath log)\""));

    cr_assert_not_null(log);
    assert_number(log, "bytes_written", (double)threads * (threads + 1) / 2);
    assert_valid("result");
    return number_in(run_ok("cat result/traces.def result/traces/*.def | wc -c"));
}

Test(tables, definitions_grow_with_the_threads_and_not_with_their_square)
{
    build_counted();

    double few = bytes_of_definitions(60), many = bytes_of_definitions(600);

    cr_assert_lt(many, 12 * few, "%.0f bytes became %.0f", few, many);
}

/* The spool is converted twice: as it is, and after all but three of the short threads have been
 * deleted. Those three then have tables, and must show the same events. */
Test(tables, rewritten_events_equal_mapped_ones)
{
    static const char *const print = "for thread in 1 2 3; do otf2-print -L $thread"
                                     " result/traces.otf2 | sed -E 's/ <[0-9]+>//g'; done";

    record_dead_run("10 20 1000");

    const char *rewritten = run_ok("cp -r dead result; tprof finish result; %s", print);

    cr_assert_lt(number_in(run_ok("wc -c <result/traces/1.def")), 100);

    const char *mapped = run_ok("rm -r result; mv dead result\n"
                                "rm -f result/traces.spool/processes/*/{4..20}.{spool,buffer}\n"
                                "tprof finish result; %s",
                                print);

    cr_assert_gt(number_in(run_ok("wc -c <result/traces/1.def")), 1000);
    assert_contains(mapped, "IO_OPERATION_BEGIN");
    cr_assert_str_eq(rewritten, mapped);
}
