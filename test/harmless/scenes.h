/* Helpers for the tests that sampling, as tracerun does it by default, changes no program. */
#ifndef TEST_HARMLESS_SCENES_H
#define TEST_HARMLESS_SCENES_H
#include "test/support/result.h"

#include <stdio.h>

#define PROGRAMS "\"$SRC/test/harmless/programs\""
#define BUILD_SCENES " -O1 -g -D_GNU_SOURCE -pthread -Wl,-z,now " PROGRAMS "/scenes.c -o scenes"
#define TRACED "tracerun -q -o result "

static inline void build_scenes(void)
{
    run_ok("gcc" BUILD_SCENES);
}

/* The command must do the same under tracerun, which must print nothing. Returns its output. */
static inline const char *assert_unchanged(const char *command)
{
    char traced[1000];

    snprintf(traced, sizeof traced, "rm -rf result; " TRACED "%s", command);

    struct outcome outcome = assert_same_run(command, traced);

    cr_assert_str_empty(outcome.err, "%s", outcome.err);
    return outcome.out;
}

/* The time of ./result's samples in the scenes' function `work`. */
static inline double sampled_work(void)
{
    json_t *row = find_row(report("hotspots result"), "functions", "name", "work");

    return row != NULL ? number_at(row, "total_s") : 0;
}

#define assert_sampled(seconds)                                                                    \
    do {                                                                                           \
        cr_assert_gt(sampled_work(), 0.5 * (seconds));                                             \
        assert_lacks(run_ok("otf2-print -I result/traces.otf2; otf2-print -G result/traces.otf2"), \
                     "NOT_SAMPLED");                                                               \
    } while (0)

#define assert_stood_back(reason) assert_contains(run_ok("tprof info result"), reason)

#endif
