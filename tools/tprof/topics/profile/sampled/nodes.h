/* Turns an archive's calling contexts into the nodes of `struct stacks`. */
#ifndef TPROF_TOPICS_PROFILE_SAMPLED_NODES_H
#define TPROF_TOPICS_PROFILE_SAMPLED_NODES_H
#include "tools/tprof/topics/profile/sampled/stacks.h"

/* Fills the routines, the nodes and the ends of `stacks`, from its trace. */
void nodes_build(struct stacks *stacks, enum library_view view);

#endif
