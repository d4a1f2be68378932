/* Finds an allocation's origin: the frame of its call stack that it is charged to. That is the
 * innermost line of the program's own source or, without debug information, the innermost function
 * outside the language's run-time libraries. */
#ifndef TPROF_CONVERT_FAMILIES_MEMORY_ORIGIN_H
#define TPROF_CONVERT_FAMILIES_MEMORY_ORIGIN_H
#include "tools/convert/merge/merged_run.h"

/* `function`, `file` and `via` are ids in `texts` of struct origins. */
struct origin {
    uint32_t function;
    uint32_t file, line; /* "" and 0 if they are not known */
    uint32_t via;        /* what the function called to get the memory */
};

/* What one frame would give as the origin. Of the frames of a stack, the highest kind wins. */
struct frame_origin {
    enum code_kind {
        CODE_OF_RUNTIME,
        CODE_OF_LIBRARY, /* also a program without debug information */
        CODE_WITH_SOURCE
    } kind;
    struct origin origin; /* `via` is UINT32_MAX unless the callee was inlined */
};

/* A cache for origin_of. All zeros is empty. */
struct origins {
    struct intern texts, addresses;
    ARRAY(struct frame_origin) frames; /* one for each of `addresses` */
};

/* `stack` has at least one return address. The first lies in the wrapper of the allocating
 * function. */
struct origin origin_of(struct origins *origins, struct merged_run *run,
                        const struct process *process, const uint64_t *stack, size_t depth);
void origins_free(struct origins *origins);

#endif
