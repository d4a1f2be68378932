/* Finds the lines of source code that a machine loop was made from. */
#ifndef TPROF_TOPICS_LOOPS_LINES_H
#define TPROF_TOPICS_LOOPS_LINES_H
#include "tools/tprof/topics/loops/binary.h"
#include "tools/tprof/topics/loops/code/nest.h"

/* The function that an instruction is in, and those inlined there, each with its line. */
typedef ARRAY(struct inline_frame) inline_chain;

/* A cache for one function. Set the first two members, and zero the rest. */
struct line_finder {
    struct binary *binary;
    const struct nest *nest;
    struct map chain_of_row; /* by the row of the line table */
    ARRAY(inline_chain) chains;
};

/* The lines are those of the function in which the loop was written. The texts are valid while the
 * binary is open. */
struct loop_lines {
    const char *file;   /* NULL without debug information */
    const char *symbol; /* of that function; may be NULL */
    uint32_t depth;     /* how deeply that is inlined */
    uint32_t first, last;
    uint32_t control; /* the first line with a branch that ends a round */
    index_array work; /* the lines on which it computes, stores or calls; to be freed */
};

struct loop_lines lines_of_loop(struct line_finder *finder, uint32_t loop);

/* Makes sure that a loop starts before the one inside it, where its own branch does not say so. */
void lines_enclose(struct line_finder *finder, uint32_t loop, struct loop_lines *lines,
                   const struct loop_lines *inner);

/* Whether `control` is the line of its `for` or `do`, as far as can be told. */
bool has_own_control_line(const struct loop_lines *lines);

/* Whether an instruction of the function comes from one of the loop's `work` lines. */
bool is_from_loop_body(struct line_finder *finder, const struct instruction *instruction,
                       const struct loop_lines *lines);

bool has_index(const index_array *array, uint32_t index);
void line_finder_free(struct line_finder *finder);

#endif
