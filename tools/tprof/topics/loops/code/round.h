/* What one round of a machine loop does. Where the body branches, the round takes the path on which
 * most time was sampled, or else the shortest. The instructions of inner loops are left out. */
#ifndef TPROF_TOPICS_LOOPS_CODE_ROUND_H
#define TPROF_TOPICS_LOOPS_CODE_ROUND_H
#include "tools/tprof/topics/loops/code/nest.h"

/* Code with a lower vector share than the first is scalar, and from the second on it is vectorised.
 */
#define PARTLY_VECTOR_SHARE 0.25
#define MOSTLY_VECTOR_SHARE 0.75

struct vector_use {
    /* Of the floating-point instructions, the share that works on several elements. Without any,
     * the same of accesses to arrays and of integer arithmetic in vector registers. NAN if the code
     * would be scalar but for an unknown instruction. */
    double share;
    uint16_t bits; /* the widest of those, or 0 */
};

struct round {
    struct vector_use vector;
    /* NAN where an unknown instruction, or a scalable one, leaves the number open. */
    double loads, stores, flops, divisions, roots;
    uint32_t instructions, calls;
    uint32_t branches; /* besides the one that ends the loop */
    bool is_floating, uses_arrays;
    bool has_reduction;  /* a register gathers a floating-point sum, minimum or maximum */
    bool has_recurrence; /* a register's value enters its next in any other way */
};

struct round round_of(const struct nest *nest, uint32_t loop);
struct vector_use vector_use_of_block(const struct graph *graph, uint32_t block);

#endif
