/* What the files of the OpenCL adapter share. A call passes through three tables of OpenCL's
 * functions: `recorded_calls` records it as a region, `handlers` does more for the few functions
 * that need it, and `runtime` has the function that the program meant to call. */
#ifndef TPROF_GPU_OPENCL_OPENCL_H
#define TPROF_GPU_OPENCL_OPENCL_H
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include "gpu/device.h"

#include <CL/cl_layer.h>

extern cl_icd_dispatch runtime;

/* Makes `runtime` a copy of `target`, and returns the table that records calls on their way there.
 * Call it once. */
const cl_icd_dispatch *calls_begin(const cl_icd_dispatch *target);

/* From call_begin to call_end a call is recorded as a region, and what the runtime does meanwhile
 * is hidden from the other adapters. */
struct opencl_call {
    struct tprof_thread *thread, *outer;
    uint32_t region;
    bool is_held;
};
struct opencl_call call_begin(uint32_t *region, const char *name);
void call_end(const struct opencl_call *call);

/* The location of the call that this thread is in, or NULL if it is not recorded. */
extern TPROF_THREAD_LOCAL struct tprof_thread *calling_thread;

/* Each puts its handlers into the table. They run under tprof_hold. */
void handle_queues(cl_icd_dispatch *handlers);
void handle_events(cl_icd_dispatch *handlers);
void handle_kernels(cl_icd_dispatch *handlers);
void handle_transfers(cl_icd_dispatch *handlers);
void handle_memory(cl_icd_dispatch *handlers);
void handle_extensions(cl_icd_dispatch *handlers);

/* Each event that it is given is a cl_event, to which the adapter holds a reference of its own. */
extern const struct device_api events_api;

#endif
