/* Joins an archive's regions into functions, which are what reports have rows for. */
#include "tools/tprof/reader/reader.h"

#include <string.h>

/* Functions of one name in different files get separate rows. The exception is main: each
 * program of a run has one, and they are best shown together. */
static bool may_have_namesakes(const struct region *region)
{
    return region->paradigm == OTF2_PARADIGM_COMPILER && *region->file != '\0' &&
           strcmp(region->name, "main") != 0;
}

/* The trace keeps equal texts at one address, so a name's address can serve as a key. */
static void find_namesakes(const struct trace *trace, struct map *namesakes)
{
    struct map first = {0};

    for (uint32_t i = 0; i < trace->regions.count; i++) {
        const struct region *region = &trace->regions.items[i];
        uint32_t other = map_get(&first, (uintptr_t)region->name);

        if (!may_have_namesakes(region))
            continue;
        if (other == NONE)
            map_set(&first, (uintptr_t)region->name, i);
        else if (strcmp(basename(trace->regions.items[other].file), basename(region->file)) != 0)
            map_set(namesakes, (uintptr_t)region->name, i);
    }
    map_free(&first);
}

static bool is_of_device(OTF2_Paradigm paradigm)
{
    return paradigm == OTF2_PARADIGM_OPENCL || paradigm == OTF2_PARADIGM_CUDA ||
           paradigm == OTF2_PARADIGM_HIP;
}

void name_functions(struct trace *trace)
{
    struct map namesakes = {0}, on_host = {0}, functions = {0};
    bool has_kernels = false;

    find_namesakes(trace, &namesakes);
    EACH (region, trace->regions)
        has_kernels |= is_of_device(region->paradigm);
    EACH (region, trace->regions)
        if (has_kernels && !is_of_device(region->paradigm) &&
            region->paradigm != OTF2_PARADIGM_SAMPLING)
            map_set(&on_host, (uintptr_t)region->name, 0);
    EACH (region, trace->regions) {
        const char *name = region->name;

        if (may_have_namesakes(region) && map_get(&namesakes, (uintptr_t)name) != NONE)
            name = keep_and_free(trace, xasprintf("%s (%s)", name, basename(region->file)));
        else if (is_of_device(region->paradigm) && map_get(&on_host, (uintptr_t)name) != NONE)
            name = keep_and_free(trace, xasprintf("%s (kernel)", name));
        region->function = map_number(&functions, (uintptr_t)name);
        if (region->function == trace->functions.count)
            *ARRAY_ADD(trace->functions) = (struct function){
                name, region->file, name, region->line, region->paradigm, region->role, false};
    }
    map_free(&namesakes);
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
