/* The loops in which samples fell: one for each loop of the source. doc/loops.md defines their
 * figures. */
#ifndef TPROF_TOPICS_LOOPS_HOT_LOOPS_H
#define TPROF_TOPICS_LOOPS_HOT_LOOPS_H
#include "tools/tprof/topics/loops/code/round.h"
#include "tools/tprof/topics/profile/sampled/stacks.h"

struct loop_callee {
    const struct routine *routine;
    double seconds;
};

struct hot_loop {
    char *function;
    char *file, *producer;            /* NULL without debug information */
    const struct routine *routine;    /* the frame that it runs in */
    uint32_t first_line, last_line;   /* or NONE */
    double self, total, kernel, math; /* as in struct spot */
    struct vector_use vector;         /* by time; `bits` is 0 if it ran as scalar code */
    uint16_t widest_bits;             /* of its vectorised versions, even those that did not run */
    uint32_t versions;
    ARRAY(struct loop_callee) callees; /* that were sampled, by falling time */
    /* Of the version with most time. */
    uint64_t address;
    struct round round;
    bool is_innermost;
};

struct hot_loops {
    ARRAY(struct hot_loop) list; /* by falling own time */
    ARRAY(char *) problems;      /* sentences on the code that could not be read */
    bool has_addresses;
    bool has_read_any;
};

/* A function is read if it has at least this share of the sampled time. */
struct reading_limit {
    double share;
    bool counts_callees; /* else only mathematical functions count besides its own time */
};

struct hot_loops hot_loops_find(const struct stacks *stacks, struct reading_limit limit);
void hot_loops_free(struct hot_loops *loops);

/* "file.c:10-14", or "program+0x1234" without lines; to be freed. */
char *hot_loop_place(const struct hot_loop *loop);

#endif
