/* What is known of the program's memory objects. A size may be DEVICE_UNKNOWN_BYTES. */
#ifndef TPROF_GPU_OPENCL_MEMORY_H
#define TPROF_GPU_OPENCL_MEMORY_H
#include "gpu/opencl/opencl.h"

/* Of a block of `region` pixels. */
uint64_t image_bytes(cl_mem image, const size_t *region);
uint64_t objects_bytes(cl_uint count, const cl_mem *objects);

/* Of ranges of shared virtual memory. One without a size is its whole allocation. */
uint64_t shared_bytes(cl_uint count, const void *const *starts, const size_t *sizes);
/* What comes from clSVMAlloc counts as the device's, and all other memory as the host's. */
enum device_operation shared_direction(const void *target, const void *source);

#endif
