#include "test/hang/small_trace.h"

#include "common/base/sort.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *property_text(const struct properties *properties, const char *name)
{
    EACH (property, *properties)
        if (strcmp(property->name, name) == 0)
            return property->text;
    return NULL;
}

const char *trace_site_text(const struct trace *trace, uint32_t site)
{
    return site != NONE ? trace->sites.items[site].file : NULL;
}

const char *trace_comm_text(const struct trace *trace, uint32_t comm)
{
    return comm != NONE ? trace->comms.items[comm].name : NULL;
}

void add_property(struct properties *properties, const char *name, uint32_t index,
                  const char *format, ...)
{
    char text[200];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    *ARRAY_ADD(*properties) = (struct property){name, xstrdup(text), index};
}

static void clear(struct properties *properties)
{
    EACH (property, *properties)
        free((char *)property->text);
    properties->count = 0;
}

static void define(struct trace *trace)
{
    static const char *const calls[SMALL_CALLS] = {"MPI_Other", "MPI_Finalize", "MPI_Abort",
                                                   "MPI_Testall"};
    static uint32_t all[] = {0, 1, 2, 3, 4, 5}, even[] = {0, 2, 4}, odd[] = {1, 3, 5};
    static const struct group groups[] = {{all, .size = 6}, {even, .size = 3}, {odd, .size = 3}};

    trace->rank_count = SMALL_RANKS;
    for (uint32_t i = 0; i < SMALL_CALLS; i++) {
        *ARRAY_ADD(trace->functions) = (struct function){.name = calls[i]};
        *ARRAY_ADD(trace->regions) = (struct region){.function = i};
    }
    *ARRAY_ADD(trace->sites) = (struct site){"a/b.c:1", 1};
    for (uint32_t i = 0; i < COUNT_OF(groups); i++)
        *ARRAY_ADD(trace->comms) = (struct comm){OTF2_PARADIGM_MPI, &groups[i],
                                                 i == 2 ? &groups[1] : NULL, .name = "comm"};
    for (uint32_t rank = 0; rank < SMALL_RANKS; rank++) {
        *ARRAY_ADD(trace->processes) =
            (struct process){rank, .first = 2 * rank, .end = 2 * rank + 2};
        for (uint32_t thread = 0; thread < 2; thread++)
            *ARRAY_ADD(trace->locations) =
                (struct location){.process = rank, .rank = rank, .thread = thread};
    }
}

struct trace *small_trace(void)
{
    static struct trace trace;

    if (trace.rank_count == 0)
        define(&trace);
    EACH (process, trace.processes)
        clear(&process->properties);
    EACH (location, trace.locations)
        clear(&location->properties);
    return &trace;
}
