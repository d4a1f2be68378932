/* Spends its time 3:1 on two lines, or in two functions on each of two threads. */
#include "spin.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define ROUNDS 20

static double unit;

static inline __attribute__((always_inline)) void inner(void)
{
    SPIN_FOR(unit); /* LIGHT */
}

static KEPT void lines(void)
{
    for (int i = 0; i < ROUNDS; i++) {
        SPIN_FOR(3 * unit); /* HEAVY */
        inner();            /* CALL */
    }
}

static KEPT void heavy(void)
{
    SPIN_FOR(3 * unit);
}

static KEPT void light(void)
{
    SPIN_FOR(unit);
}

static KEPT void *both(void *unused)
{
    for (int i = 0; i < ROUNDS; i++) {
        heavy();
        light();
    }
    return unused;
}

int main(int argc, char **argv)
{
    pthread_t thread;

    if (argc != 3)
        return 2;
    unit = strtod(argv[2], NULL) / 4 / ROUNDS;
    if (strcmp(argv[1], "lines") == 0) {
        lines();
        return 0;
    }
    pthread_create(&thread, NULL, both, NULL);
    both(NULL);
    return pthread_join(thread, NULL);
}
