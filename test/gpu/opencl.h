/* Helpers for the tests that run OpenCL programs. */
#ifndef TEST_GPU_OPENCL_H
#define TEST_GPU_OPENCL_H
#include "test/support/result.h"

#define TRACED "tracerun -q -c gpu -o result "

/* Chooses the ICD file that TPROF_TEST_ICD names, or else PoCL, with two threads and one kernel
 * cache for all tests. A suite names this function as its `init`. */
void choose_runtime(void);

/* Builds test/gpu/programs/`name`.c as ./`name`. */
void build_program(const char *name);

/* Returns the row of `tprof gpu` with that name or direction, which must be there. */
json_t *gpu_row(const json_t *gpu, const char *table, const char *name);

void assert_moved(const json_t *gpu, const char *table, const char *name, double calls,
                  double bytes);

#endif
