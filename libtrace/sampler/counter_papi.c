#include "libtrace/sampler/counter_papi.h"

#include "common/base/perf.h"

#include <papi.h>
#include <pthread.h>
#include <stdio.h>

#define PROCESSOR_COMPONENT 0

static bool is_started(void)
{
    static bool was_tried, is_done;

    if (!was_tried)
        is_done = PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT &&
                  PAPI_thread_init(pthread_self) == PAPI_OK;
    was_tried = true;
    return is_done;
}

const char *papi_obstacle(void)
{
    if (!is_started())
        return "the PAPI library does not start";

    const PAPI_component_info_t *processor = PAPI_get_component_info(PROCESSOR_COMPONENT);

    return processor != NULL && processor->disabled ? processor->disabled_reason : NULL;
}

static void describe(struct counted_event *event, int code, const char *name)
{
    *event = (struct counted_event){.source = FROM_PAPI, .config = (unsigned)code};
    snprintf(event->name, sizeof event->name, "%.*s", MAX_EVENT_NAME - 1, name);
}

bool papi_find(const char *name, struct counted_event *event)
{
    char spelt[PAPI_MAX_STR_LEN];
    int code;

    if (!is_started() || PAPI_event_name_to_code(name, &code) != PAPI_OK)
        return false;
    describe(event, code,
             IS_PRESET(code) && PAPI_event_code_to_name(code, spelt) == PAPI_OK ? spelt : name);
    return true;
}

void papi_each(bool presets, void (*visit)(const struct counted_event *event, const char *help))
{
    int code = presets ? (int)PAPI_PRESET_MASK : PAPI_NATIVE_MASK;
    int step = presets ? PAPI_PRESET_ENUM_AVAIL : PAPI_ENUM_EVENTS;
    PAPI_event_info_t info;
    struct counted_event event;

    for (int how = PAPI_ENUM_FIRST;
         papi_obstacle() == NULL && PAPI_enum_cmp_event(&code, how, PROCESSOR_COMPONENT) == PAPI_OK;
         how = step)
        if (PAPI_get_event_info(code, &info) == PAPI_OK) {
            describe(&event, code, info.symbol);
            visit(&event, info.long_descr);
        }
}

static void release(int set)
{
    PAPI_cleanup_eventset(set);
    PAPI_destroy_eventset(&set);
}

const char *papi_start(const struct event_list *list, int *set)
{
    *set = PAPI_NULL;

    int error = PAPI_create_eventset(set);

    for (uint32_t i = 0; error == PAPI_OK && i < list->count; i++)
        if (list->items[i].source == FROM_PAPI)
            error = PAPI_add_event(*set, (int)list->items[i].config);
    error = error == PAPI_OK ? PAPI_start(*set) : error;
    if (error == PAPI_OK)
        return NULL;
    release(*set);
    return perf_hardware_obstacle() ?: PAPI_strerror(error) ?: "PAPI refuses it";
}

bool papi_read(int set, long long *values)
{
    return PAPI_read(set, values) == PAPI_OK;
}

void papi_stop(int set)
{
    long long values[TPROF_MAX_COUNTERS];

    PAPI_stop(set, values);
    release(set);
}

void papi_leave_thread(void)
{
    PAPI_unregister_thread();
}
