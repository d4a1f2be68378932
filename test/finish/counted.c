#include "test/finish/counted.h"

#include <stdlib.h>

void build_counted(void)
{
    run_ok("tracecc -O0 -g -pthread " PROGRAMS "/counted.c -o counted");
    setenv("TPROF_THROTTLE", "off", 1);
}

void record_dead_run(const char *arguments)
{
    build_counted();
    run_expecting(KILLED, "TPROF_DIR=dead ./counted %s kill", arguments);
}

void assert_finished_with(long work, long visits)
{
    cr_assert_str_eq(run_ok("ls -A result"),
                     getenv("TPROF_DETAIL") != NULL
                         ? "traces\ntraces.def\ntraces.otf2\ntraces.totals\n"
                         : "traces\ntraces.def\ntraces.otf2\n");

    const json_t *summary = report("summary result");

    cr_assert_eq(calls_of(summary, "work"), work);
    cr_assert_eq(calls_of(summary, "visit"), visits);
}

long number_from_environment(const char *name, long otherwise)
{
    const char *value = getenv(name);

    return value != NULL ? strtol(value, NULL, 10) : otherwise;
}
