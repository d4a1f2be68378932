/* Helpers for the tests of where time and calls are charged. */
#ifndef TEST_SITES_SITES_H
#define TEST_SITES_SITES_H
#include "test/support/result.h"

#define PROGRAMS "\"$SRC/test/sites/programs\""
#define FLAGS "-O2 -g -D_GNU_SOURCE -I\"$SRC\" "

/* The number of the only line of a program that has the word `mark`. */
static inline int marked_line(const char *program, const char *mark)
{
    const char *found = run_ok("grep -nw %s " PROGRAMS "/%s", mark, program);

    cr_assert_eq(count_of(found, "\n"), 1, "%s", found);
    return (int)number_in(found);
}

#endif
