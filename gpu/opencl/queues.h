/* Tracks the program's command queues. */
#ifndef TPROF_GPU_OPENCL_QUEUES_H
#define TPROF_GPU_OPENCL_QUEUES_H
#include "gpu/opencl/opencl.h"

/* Returns where the commands of a valid queue are recorded, or NULL if memory ran out. */
struct device_queue *queue_commands(cl_command_queue handle);

/* Whether the queue has profiling turned on although the program did not ask for it. */
bool queue_hides_profiling(cl_command_queue handle);

#endif
