/* A scene is one step of a small program that has one planted fault, or none. */
#ifndef TEST_ADVICE_SCENES_H
#define TEST_ADVICE_SCENES_H
#include <mpi.h>
#include <stdbool.h>
#include <time.h>

#define KEPT __attribute__((noinline))
#define WORLD MPI_COMM_WORLD
#define STEPS 10

struct scene {
    const char *name;
    void (*step)(void);
};

#define SCENE(step)                                                                                \
    {                                                                                              \
#step, step                                                                                \
    }

/* Each ends with a row of zeros. */
extern const struct scene RANK_SCENES[], THREAD_SCENES[], FILE_SCENES[];

extern int rank, size, step;
extern bool is_fixed; /* the fault is mended */

__attribute__((no_instrument_function)) static inline double milliseconds_run(void)
{
    struct timespec used;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec * 1e3 + (double)used.tv_nsec / 1e6;
}

/* Computes for so much processor time on any machine. It is a macro, so that samples find the
 * function that uses it. */
#define WORK(milliseconds)                                                                         \
    for (double end = milliseconds_run() + (milliseconds); milliseconds_run() < end;)              \
        for (unsigned state = 1, round = 0; round < 50000; round++) {                              \
            state = state * 69069 + 1;                                                             \
            __asm__ volatile("" : "+r"(state));                                                    \
        }

/* The work that all do alike, and the work that is at fault. */
void advance(double milliseconds);
void refine(double milliseconds);

#endif
