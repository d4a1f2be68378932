/* Tests tied and untied OpenMP tasks. */
#include "test/omp/common.h"

#include <stdio.h>
#include <string.h>

static json_t *run_tasks(const char *way)
{
    const char *setting = strcmp(way, "cancel") == 0 ? "OMP_CANCELLATION=true" : "";
    char plain[100], traced[100];

    snprintf(plain, sizeof plain, "%s ./plain %s", setting, way);
    snprintf(traced, sizeof traced, "rm -rf run; %s tracerun -o run ./plain %s", setting, way);
    assert_same_run(plain, traced);
    assert_valid("run");
    return report("summary run");
}

static json_t *task_at(const json_t *summary, const char *mark)
{
    return row_like(summary, "functions", "omp task [!c ]*@tasks.c:%d",
                    marked_line("tasks.c", mark));
}

static void check_barrier(void)
{
    json_t *summary = run_tasks("barrier");
    double idle = told("time") - told("worked") / 2;

    cr_assert_eq(number_at(task_at(summary, "barrier"), "calls"), 20);
    assert_within_tenth(number_at(task_at(summary, "barrier"), "exclusive_s"), told("worked"));
    cr_assert_leq(number_at(report("omp run"), "imbalance_s"), idle + 0.001);
    cr_assert_eq(count_events("run", "THREAD_TASK_CREATE"), 20);
    cr_assert_eq(count_events("run", "THREAD_TASK_COMPLETE"), 20);
}

/* If the time for which a task is suspended were counted, it would be several times the task's
 * work. */
static void check_untied(const char *way)
{
    json_t *summary = run_tasks(way);

    cr_assert_eq(number_at(task_at(summary, "untied"), "calls"), 12);
    assert_close("the tasks' time", number_at(task_at(summary, "untied"), "inclusive_s"),
                 told("worked"), 0.25 * told("worked"));
    cr_assert_eq(count_events("run", "THREAD_TASK_COMPLETE"), 12);
}

static void check_cancelled(void)
{
    json_t *summary = run_tasks("cancel");

    cr_assert_eq(sum_like(summary, "omp task create *", "calls"), 200);
    cr_assert_eq(number_at(row_like(summary, "functions", "omp task cancelled@tasks.c:%d",
                                    marked_line("tasks.c", "cancelled")),
                           "calls"),
                 told("started"));
}

/* Fibonacci's 14th number takes 609 inner calls and its 5th takes 7, of two tasks each. */
static void check_recursive(int other_tasks)
{
    json_t *summary = run_tasks("recursive");

    cr_assert_eq(sum_like(summary, "omp task create *", "calls"), 2 * (609 + 7 + 7) + other_tasks);
    cr_assert_eq(sum_like(summary, "omp task [!c]*", "calls"), 2 * (609 + 7 + 7) + other_tasks);
    cr_assert_eq(sum_like(summary, "omp taskwait *", "calls"), 609 + 7 + 7);
    cr_assert_eq(count_events("run", "THREAD_TASK_COMPLETE"), 2 * (609 + 7) + other_tasks);
}

Test(omp_tasks, under_gcc)
{
    build_plain("gcc", "tasks.c");
    check_barrier();
    check_untied("untied");
    check_recursive(1);
}

Test(omp_tasks, under_clang)
{
    build_plain("clang", "tasks.c");
    check_barrier();
    check_untied("alone");
    check_untied("untied");
    cr_assert_gt(count_events("run", "THREAD_TASK_SWITCH"), 2 * 12 * 4, "no task was put aside");
    check_cancelled();
    check_recursive(1 + 7);
}

static double calls_at_mark(const json_t *summary, const char *construct, const char *mark)
{
    return number_at(row_like(summary, "functions", "%s %s@task_waits.c:%d", construct, mark,
                              marked_line("task_waits.c", mark)),
                     "calls");
}

static void check_waits_and_taskloops(const char *compiler)
{
    json_t *summary;

    build_plain(compiler, "task_waits.c");
    assert_same_run("./plain", "tracerun -o run ./plain");
    assert_valid("run");
    summary = report("summary run");
    assert_within_tenth(sum_like(summary, "omp taskwait awaits@*", "exclusive_s"), told("awaits"));
    assert_within_tenth(sum_like(summary, "omp taskwait undeferred@*", "exclusive_s"),
                        told("undeferred"));
    cr_assert_eq(calls_at_mark(summary, "omp task", "undeferred"), 1);
    cr_assert_eq(calls_at_mark(summary, "omp taskloop", "few"), 1);
    cr_assert_eq(calls_at_mark(summary, "omp task", "few"), 4);
    cr_assert_eq(calls_at_mark(summary, "omp task", "many"), 500);
    cr_assert_eq(calls_at_mark(summary, "omp task create", "many"), 500);
    cr_assert_eq(sum_like(summary, "omp taskgroup wait few@*", "calls"), 1);
    cr_assert_eq(sum_like(summary, "omp taskwait last_call@*", "calls"), 1);
    /* GCC may give a wait the line of the inlined statement before it. */
    cr_assert_eq(sum_like(summary, "omp *@task_waits.c:*", "calls") +
                     sum_like(summary, "omp *@clock.h:*", "calls"),
                 sum_like(summary, "omp *", "calls"));
}

Test(omp_tasks, dependences_and_taskloops_under_gcc)
{
    check_waits_and_taskloops("gcc");
}

Test(omp_tasks, dependences_and_taskloops_under_clang)
{
    check_waits_and_taskloops("clang");
}
