/* Joins an archive's regions into functions, which are what reports have rows for. */
#include "tools/tprof/reader/reader.h"

#include <stdlib.h>
#include <string.h>

static bool is_of_device(OTF2_Paradigm paradigm)
{
    return paradigm == OTF2_PARADIGM_OPENCL || paradigm == OTF2_PARADIGM_CUDA ||
           paradigm == OTF2_PARADIGM_HIP;
}

/* The trace keeps equal texts at one address, so a name's address can serve as a key. */
void name_functions(struct trace *trace)
{
    const char **tails = find_namesakes(trace);
    struct map on_host = {0}, functions = {0};
    bool has_kernels = false;

    EACH (region, trace->regions)
        has_kernels |= is_of_device(region->paradigm);
    EACH (region, trace->regions)
        if (has_kernels && !is_of_device(region->paradigm) &&
            region->paradigm != OTF2_PARADIGM_SAMPLING)
            map_set(&on_host, (uintptr_t)region->name, 0);
    EACH (region, trace->regions) {
        const char *name = region->name, *tail = tails[region - trace->regions.items];

        if (tail != NULL)
            name = keep_and_free(trace, xasprintf("%s (%s)", name, tail));
        else if (is_of_device(region->paradigm) && map_get(&on_host, (uintptr_t)name) != NONE)
            name = keep_and_free(trace, xasprintf("%s (kernel)", name));
        region->function = map_number(&functions, (uintptr_t)name);
        if (region->function == trace->functions.count)
            *ARRAY_ADD(trace->functions) = (struct function){
                name,
                region->file,
                name,
                region->line,
                region->paradigm,
                region->role,
                .file_in_name = tail != NULL ? strlen(name) - strlen(region->name) : 0};
    }
    free(tails);
    map_free(&on_host);
    map_free(&functions);
}

const char *function_kind(const struct function *function)
{
    if (is_of_device(function->paradigm))
        return "gpu";
    switch (function->paradigm) {
    case OTF2_PARADIGM_MPI:
        return "mpi";
    case OTF2_PARADIGM_OPENMP:
        return "openmp";
    case OTF2_PARADIGM_PTHREAD:
        return "thread";
    case OTF2_PARADIGM_USER:
        return "phase";
    case OTF2_PARADIGM_MEASUREMENT_SYSTEM:
        return "root";
    default:
        return function->role == OTF2_REGION_ROLE_FILE_IO ||
                       function->role == OTF2_REGION_ROLE_FILE_IO_METADATA
                   ? "io"
                   : "user";
    }
}

bool trace_has_own_functions(const struct trace *trace)
{
    EACH (function, trace->functions)
        if (function->paradigm == OTF2_PARADIGM_COMPILER)
            return true;
    return false;
}
