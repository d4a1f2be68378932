/* The machine loops of a sampled function. A compiler may make several of one source loop: a vector
 * body, a remainder, a copy for overlapping arrays. Each is called a version of it. */
#ifndef TPROF_TOPICS_LOOPS_VERSIONS_H
#define TPROF_TOPICS_LOOPS_VERSIONS_H
#include "tools/tprof/topics/loops/lines.h"
#include "tools/tprof/topics/loops/spots.h"

struct version {
    const struct routine *routine; /* the frame that it runs in */
    char *function;                /* the one in which it was written */
    const char *producer;          /* as symbols_producer gives it */
    uint64_t address;              /* of its header */
    struct loop_lines lines;
    struct round round;
    uint32_t parent; /* the version around it, or NONE */
    uint32_t height; /* 0 if it is innermost */
    double seconds;  /* of its own instructions and what they call */
};
typedef ARRAY(struct version) version_array;

/* Reads the function around `spot`, adds its loops, and marks its spots as read. `spots` are those
 * of the binary. Returns false if the function cannot be read. */
bool versions_add_function(version_array *versions, struct binary *binary, struct spot *spots,
                           size_t count, struct spot *spot);
void versions_free(version_array *versions);

/* Whether two versions come from one loop of the source. Without lines, no two do. */
bool is_same_source_loop(const struct version *a, const struct version *b);

#endif
