/* Finds the sizes of the program's memory objects. Any size may be DEVICE_UNKNOWN_BYTES. */
#ifndef TPROF_GPU_OPENCL_MEMORY_H
#define TPROF_GPU_OPENCL_MEMORY_H
#include "gpu/opencl/opencl.h"

/* The size of a block of `region` pixels. */
uint64_t image_bytes(cl_mem image, const size_t *region);
uint64_t objects_bytes(cl_uint count, const cl_mem *objects);

/* The size of ranges of shared virtual memory (SVM). A range without a size stands for its whole
 * allocation. */
uint64_t svm_bytes(cl_uint count, const void *const *starts, const size_t *sizes);
/* The direction of a copy. Memory from clSVMAlloc counts as the device's, and all other memory as
 * the host's. */
enum device_operation svm_direction(const void *target, const void *source);

#endif
