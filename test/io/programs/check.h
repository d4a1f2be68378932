/* CHECK ends a test program with status 1 if a condition does not hold. */
#ifndef CHECK_H
#define CHECK_H
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) check(condition, #condition)

static inline void check(int holds, const char *condition)
{
    if (!holds) {
        perror(condition);
        exit(1);
    }
}

#endif
