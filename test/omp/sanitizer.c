/* Tests that ThreadSanitizer finds the same under the wrappers of threads and locks as without. */
#include "test/omp/common.h"

#define FOUND_RACE 66

static void check_races(const char *compiler)
{
    run_ok("%s -O1 -g -fsanitize=thread -pthread " PROGRAMS "/races.c -o plain", compiler);
    assert_same_run_expecting(7, "./plain 2>&1", "tracerun -q -c locks -o run ./plain 2>&1");
    assert_valid("run");
    cr_assert_eq(calls_of(report("summary run"), "pthread_mutex_lock"), 200);
    assert_contains(run_expecting(FOUND_RACE, "tracerun -c locks -o raced ./plain race").err,
                    "global 'unguarded'");
}

Test(thread_sanitizer, of_gcc)
{
    check_races("gcc");
}

Test(thread_sanitizer, of_clang)
{
    check_races("clang");
}

/* Without libomp's own tool, the sanitizer takes the runtime's barriers for races. */
Test(thread_sanitizer, keeps_its_openmp_tool)
{
    write_text("sum.c", "#include <stdio.h>\n"
                        "int parts[2];\n"
                        "int main(void) {\n"
                        "  for (int round = 0; round < 3; round++) {\n"
                        "#pragma omp parallel for num_threads(2)\n"
                        "    for (int i = 0; i < 2; i++) parts[i]++;\n"
                        "    printf(\"%d\\n\", parts[0] + parts[1]);\n"
                        "  }\n"
                        "}\n");
    run_ok("clang -g -fopenmp -fsanitize=thread sum.c -o plain");
    assert_same_run("TSAN_OPTIONS=ignore_noninstrumented_modules=1 ./plain",
                    "TSAN_OPTIONS=ignore_noninstrumented_modules=1 tracerun -o run ./plain");
    assert_contains(run_ok("tprof omp run"), "ThreadSanitizer");
}
