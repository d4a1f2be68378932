/* The rows of call paths, such as "main => solve => MPI_Send", for each thread. */
#ifndef TPROF_EXPORT_TAU_PATHS_H
#define TPROF_EXPORT_TAU_PATHS_H
#include "tools/tprof/export/tau/text.h"
#include "tools/tprof/topics/profile/profile.h"

extern const struct analysis tau_paths_analysis;

/* Adds the thread's paths, and a row without exclusive time for each name in them that the flat
 * profile lacks. All of them are in the group TAU_CALLPATH. */
void tau_add_paths(tau_lines *lines, struct trace *trace, const struct thread_profile *thread);

#endif
