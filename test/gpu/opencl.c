#include "test/gpu/opencl.h"

#include <stdlib.h>
#include <string.h>

void choose_runtime(void)
{
    setenv("OCL_ICD_VENDORS", getenv("TPROF_TEST_ICD") ?: "pocl.icd", 1);
    setenv("POCL_MAX_PTHREAD_COUNT", "2", 1);
    setenv("POCL_CACHE_DIR", TEST_BUILD_DIR "/test/scratch/pocl-cache", 1);
}

void build_program(const char *name)
{
    run_ok("gcc -pthread \"$SRC/test/gpu/programs/%s.c\" -o %s -lOpenCL", name, name);
}

json_t *gpu_row(const json_t *gpu, const char *table, const char *name)
{
    json_t *row = find_row(gpu, table, strcmp(table, "transfers") ? "name" : "direction", name);

    cr_assert_not_null(row, "%s has no row for %s in %s", table, name, json_dumps(gpu, 0));
    return row;
}

void assert_moved(const json_t *gpu, const char *table, const char *name, double calls,
                  double bytes)
{
    const json_t *row = gpu_row(gpu, table, name);

    cr_assert(number_at(row, "calls") == calls && number_at(row, "bytes") == bytes,
              "%g calls and %g bytes were expected, not %s", calls, bytes, json_dumps(row, 0));
}
