/* pprof's tables and flags. */
#include "test/tprof/support.h"
#include "tools/tprof/output/pprof.h"

#define RULE                                                                                       \
    "---------------------------------------------------------------------------------------\n"
#define HEAD                                                                                       \
    RULE "%Time    Exclusive    Inclusive       #Call      #Subrs  Inclusive Name\n"               \
         "              msec   total msec                          usec/call\n" RULE
#define THREAD_0                                                                                   \
    "NODE 0;CONTEXT 0;THREAD 0:\n" HEAD                                                            \
    "100.0          499        2,000           1           2    2000000 main\n"                    \
    " 75.0        1,500        1,500           3           2     500000 f\n"                       \
    "  0.0         0.25         0.25           1           0        250 g\n"
#define THREAD_1                                                                                   \
    "NODE 0;CONTEXT 0;THREAD 1:\n" HEAD                                                            \
    "100.0          400          400           1           0     400000 f\n"
#define TOTAL                                                                                      \
    "FUNCTION SUMMARY (total):\n" HEAD                                                             \
    " 83.3          499        2,000           1           2    2000000 main\n"                    \
    " 79.2        1,900        1,900           4           2     475000 f\n"                       \
    "  0.0         0.25         0.25           1           0        250 g\n"
#define MEAN                                                                                       \
    "FUNCTION SUMMARY (mean):\n" HEAD                                                              \
    " 83.3          249        1,000         0.5           1    2000000 main\n"                    \
    " 79.2          950          950           2           1     475000 f\n"                       \
    "  0.0        0.125        0.125         0.5           0        250 g\n"

Test(tables, a_recursion_counts_once)
{
    write_recursion("r");
    assert_valid("r");
    cr_assert_str_eq(run_ok(TPROF "r"), THREAD_0 "\n" THREAD_1 "\n" TOTAL "\n" MEAN);
    cr_assert_str_eq(run_ok(TPROF "-s -f r/traces.otf2"), TOTAL "\n" MEAN);
}

Test(tables, flags_order_and_shorten_the_rows)
{
    static const char *const ORDERS[][2] = {
        {"-t", "main f g"},       {"-m", "f main g"},  {"-c", "f g main"},       {"-b", "f main g"},
        {"-i", "main f g"},       {"-e", "main f g"},  {"-v", "f g main"},       {"-r", "g f main"},
        {"-c -m -t", "main f g"}, {"-mr", "g main f"}, {"-n 1", "main -others-"}};

    write_recursion("r");
    for (size_t i = 0; i < COUNT_OF(ORDERS); i++)
        cr_assert_str_eq(run_ok("tprof -s %s r | awk '/mean/ { stop = 1 } NR > 5 && NF && !stop { "
                                "printf \"%%s%%s\", s, $7; s = \" \" }'",
                                ORDERS[i][0]),
                         ORDERS[i][1], "for %s", ORDERS[i][0]);
    assert_contains(
        run_ok(TPROF "-s -n 1 r"),
        " 79.2        1,900        1,900           5           2     380050 -others-\n");
    assert_contains(run_ok(TPROF "-sp r"), " 83.3          500         2000 ");
    assert_contains(run_ok(TPROF "-sa r"), " main [{app.c} {12,0}]\n");
    cr_assert_str_eq(run_ok(TPROF "-l r | sort"), "f\ng\nmain\n");
    assert_contains(run_ok(TPROF "-d r"), "\nt 1 \"f\" incl 1900000 79.17\n");
    assert_contains(run_ok(TPROF "-sx r"),
                    TOTAL "\nFUNCTION SUMMARY (min):\n" HEAD
                          "100.0          400          400           1           0     400000 f\n"
                          "\nFUNCTION SUMMARY (max):\n" HEAD "100.0          499 ");
}

Test(tables, numbers_choose_nodes_and_one_thread_has_no_summary)
{
    write_two_ranks("r", (struct build_options){0});

    const char *one = run_ok(TPROF "r 1");

    assert_contains(one, "NODE 1;CONTEXT 0;THREAD 0:");
    assert_lacks(one, "NODE 0");
    assert_lacks(one, "SUMMARY");
    assert_lacks(run_ok(TPROF "-s r 1"), "MPI_Send");
}

Test(tables, times_are_cut_off_as_pprof_does)
{
    static const struct {
        double microseconds;
        bool plain;
        const char *text;
    } CASES[] = {{0, false, "0"},
                 {0.05, false, "5E-05"},
                 {250, false, "0.25"},
                 {999.9, false, "1"},
                 {1999, false, "1"},
                 {999999, false, "999"},
                 {1000000, false, "1,000"},
                 {59999999, false, "59,999"},
                 {61234567, false, "1:01.234"},
                 {3723004000, false, "1:02:03.004"},
                 {250, true, "0.250"},
                 {1999, true, "2.00"},
                 {12345, true, "12.3"},
                 {61234567, true, "61235"}};

    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        struct pprof_time time = pprof_time(CASES[i].microseconds, CASES[i].plain);

        cr_assert_str_eq(time.text, CASES[i].text);
    }
}
