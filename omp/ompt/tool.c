/* The entry point through which an OpenMP runtime finds its tool. */
#include "omp/gomp.h"
#include "omp/ompt/callbacks.h"
#include "omp/runtime.h"

#include <stdlib.h>

#pragma weak tprof_gomp_settings_begin
#pragma weak tprof_gomp_settings_end

static const char *runtime_version;

static int initialize(ompt_function_lookup_t lookup, int initial_device, ompt_data_t *data)
{
    static const struct tprof_observer observer = {.forked = omp_thread_forget};
    ompt_set_callback_t set = (ompt_set_callback_t)lookup("ompt_set_callback");

    (void)initial_device, (void)data;
    if (tprof_gomp_settings_end != NULL)
        tprof_gomp_settings_end();
    /* A process has one set of frames for each thread, and so can follow only one runtime. */
    if (set == NULL || runtime_is_observed() || !tprof_collects(TPROF_COLLECT_OPENMP))
        return 0;
    runtime_observe((const void *)lookup, runtime_version);
    tprof_observe(&observer);
    teams_register(set);
    tasks_register(set);
    constructs_register(set);
    return 1;
}

static void finalize(ompt_data_t *data)
{
    (void)data;
}

TPROF_EXPORT ompt_start_tool_result_t *ompt_start_tool(unsigned openmp_version, const char *version)
{
    static ompt_start_tool_result_t tool = {.initialize = initialize, .finalize = finalize};
    const char *other_tools = getenv("OMP_TOOL_LIBRARIES");

    (void)openmp_version;
    if (tprof_gomp_settings_begin != NULL) {
        tprof_gomp_settings_begin();
    } else if (other_tools != NULL && *other_tools != '\0') {
        runtime_decline("OMP_TOOL_LIBRARIES names another tool, and a runtime serves only one");
        return NULL;
    }
    runtime_version = version;
    return &tool;
}
