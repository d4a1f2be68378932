/* The entry point through which an OpenMP runtime finds its tool. */
#include "omp/gomp.h"
#include "omp/next.h"
#include "omp/ompt/callbacks.h"
#include "omp/runtime.h"

#include <stdlib.h>

#pragma weak tprof_gomp_settings_begin
#pragma weak tprof_gomp_settings_end

/* Under ThreadSanitizer libomp starts the tool Archer, without which its own synchronisation looks
 * like races. */
__attribute__((weak)) void __tsan_init(void);

static const char *runtime_version;

static void record_counted_uses(void)
{
    if (known_omp_thread != NULL && known_omp_thread->counted_sites != 0)
        omp_thread();
}

static void before_pause_change(void)
{
    record_counted_uses();
    if (tprof_is_paused() && teams_have_paused_fork())
        runtime_report_paused_fork();
}

static void end_thread(void)
{
    record_counted_uses();
    omp_thread_give_up();
}

static int initialize(ompt_function_lookup_t lookup, int initial_device, ompt_data_t *data)
{
    static const struct tprof_observer observer = {.forked = omp_thread_forget,
                                                   .thread_end = end_thread,
                                                   .before_pause_change = before_pause_change,
                                                   .before_exec = record_counted_uses,
                                                   .process_end = record_counted_uses};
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
    exclusion_register(set);
    return 1;
}

static void finalize(ompt_data_t *data)
{
    (void)data;
}

static bool names_tool_libraries(void)
{
    const char *libraries = getenv("OMP_TOOL_LIBRARIES");

    return libraries != NULL && *libraries != '\0';
}

/* A runtime serves only one tool, so tprof stands back for one that would have been started without
 * it. That does not hold after a swap, since libgomp starts none. */
TPROF_EXPORT ompt_start_tool_result_t *ompt_start_tool(unsigned openmp_version, const char *version)
{
    static ompt_start_tool_result_t tool = {.initialize = initialize, .finalize = finalize};
    ompt_start_tool_result_t *other = NULL;

    runtime_version = version;
    if (tprof_gomp_settings_begin != NULL) {
        swap_library = object_at((const void *)tprof_gomp_settings_begin);
        tprof_gomp_settings_begin();
        return &tool;
    }
    doacross_use_runtime(version);
    if (NEXT(ompt_start_tool) != NULL)
        other = NEXT(ompt_start_tool)(openmp_version, version);
    if (other != NULL)
        runtime_decline("the program has another OMPT tool, and a runtime serves only one");
    else if (names_tool_libraries())
        runtime_decline("OMP_TOOL_LIBRARIES names another tool, and a runtime serves only one");
    else if (__tsan_init != NULL)
        runtime_decline("ThreadSanitizer needs its own OMPT tool, and a runtime serves only one");
    else
        return &tool;
    return other;
}
