/* The program's command queues. */
#ifndef TPROF_GPU_OPENCL_QUEUES_H
#define TPROF_GPU_OPENCL_QUEUES_H
#include "gpu/opencl/opencl.h"

/* Where the commands of a valid queue are recorded, or NULL without memory. */
struct device_queue *queue_commands(cl_command_queue handle);

/* Whether the queue takes times although the program did not ask for them. */
bool queue_hides_profiling(cl_command_queue handle);

#endif
