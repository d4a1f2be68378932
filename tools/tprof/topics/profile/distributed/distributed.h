/* Reading one result with several processes, under mpirun. The first process runs the command; the
 * others read their share of the locations and send it their part of the flat profile. */
#ifndef TPROF_TOPICS_PROFILE_DISTRIBUTED_DISTRIBUTED_H
#define TPROF_TOPICS_PROFILE_DISTRIBUTED_DISTRIBUTED_H
#include "tools/tprof/topics/profile/profile.h"

/* Returns false in a process that leaves its command to another, once it has done its part. On one
 * host, MPI is started only if the command `uses_profile`. */
bool distributed_begin(char **argv, bool uses_profile);
void distributed_end(void);

/* The flat profile of the trace's view, from all processes if there are several. */
const struct profile *distributed_profile(struct trace *trace);

#endif
