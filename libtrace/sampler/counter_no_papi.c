/* This file replaces counter_papi.c in a build without PAPI, where no event has that source. */
#include "libtrace/sampler/counter_papi.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

const char *papi_obstacle(void)
{
    return "this tprof was built without PAPI";
}

bool papi_find(const char *name, struct counted_event *event)
{
    return false;
}

void papi_each(bool presets, void (*visit)(const struct counted_event *event, const char *help))
{
}

const char *papi_start(const struct event_list *list, int *set)
{
    return papi_obstacle();
}

bool papi_read(int set, long long *values)
{
    return false;
}

void papi_stop(int set)
{
}

void papi_leave_thread(void)
{
}
