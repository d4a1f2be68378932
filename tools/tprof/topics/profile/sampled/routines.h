/* Numbering the routines of sampled stacks. */
#ifndef TPROF_TOPICS_PROFILE_SAMPLED_ROUTINES_H
#define TPROF_TOPICS_PROFILE_SAMPLED_ROUTINES_H
#include "tools/tprof/topics/profile/sampled/stacks.h"

struct module {
    const char *path, *build_id;
};

/* Set `stacks`, and the rest to zeros. */
struct routine_index {
    struct stacks *stacks;
    struct intern keys; /* numbered as the routines are */
};

/* Returns the routine of a region, which is added to the stacks if it is new. */
uint32_t routine_of(struct routine_index *index, uint32_t region_index, struct module module);

void routine_index_free(struct routine_index *index);

#endif
