/* Known traces for the tests of tprof diff and tprof scale. A tick is a millisecond. */
#ifndef TEST_COMPARE_TRACES_H
#define TEST_COMPARE_TRACES_H
#include "test/tprof/support.h"

/* A run in which each rank makes these calls in turn, and leaves out those that take no time. */
struct hybrid_run {
    uint32_t ranks, threads;
    uint64_t init;      /* in MPI_Init */
    uint64_t input;     /* rank 0 in `input`, and the others in a barrier */
    uint64_t prepare;   /* the main thread in `prepare` */
    uint64_t kernel;    /* each thread in `kernel`, within a parallel region in `solve` */
    uint64_t imbalance; /* the main thread further in `kernel`, and the others in a barrier */
    uint64_t exchange;  /* in MPI_Allreduce, within `solve` */
    const char *cpus;   /* to which all threads are bound, or NULL */
    const char *lack;   /* a property that each rank has, or NULL */
    const char *status; /* with which each rank exits, or NULL */
    bool died, foreign;
};

void write_hybrid(const char *name, struct hybrid_run run);

struct timed_call {
    const char *name;
    uint64_t ticks;
    const char *file; /* or NULL */
};

/* One thread makes these calls in turn. */
void write_calls(const char *name, const struct timed_call *calls);
#define WRITE_CALLS(name, ...) write_calls(name, (const struct timed_call[]){__VA_ARGS__, {0}})
#define CALL(function, time)                                                                       \
    {                                                                                              \
        .name = (function), .ticks = (time)                                                        \
    }

#endif
