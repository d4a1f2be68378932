#include "libtrace/sampler/counter_events.h"

#include "common/base/perf.h"
#include "libtrace/sampler/counter_papi.h"
#include "libtrace/sampler/counter_set.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SEPARATORS ", \t\r\n"

#define USAGE(figures) FROM_USAGE, 0, figures
#define SOFTWARE(name) FROM_PERF, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##name
#define HARDWARE(name) FROM_PERF, PERF_TYPE_HARDWARE, PERF_COUNT_HW_##name
#define CACHE(cache, operation, result)                                                            \
    FROM_PERF, PERF_TYPE_HW_CACHE,                                                                 \
        PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_OP_##operation << 8 |                    \
            PERF_COUNT_HW_CACHE_RESULT_##result << 16

const struct known_event known_events[] = {
    {"task-clock", "cpu-clock", "processor time in nanoseconds", FROM_CLOCK, 0, 0},
    {"page-faults", "faults", "page faults", USAGE(USAGE_MINOR_FAULTS | USAGE_MAJOR_FAULTS)},
    {"minor-faults", NULL, "page faults that needed no disk", USAGE(USAGE_MINOR_FAULTS)},
    {"major-faults", NULL, "page faults that read from disk", USAGE(USAGE_MAJOR_FAULTS)},
    {"context-switches", "cs", "times that the thread left its processor", USAGE(USAGE_SWITCHES)},
    {"cpu-migrations", "migrations", "moves to another processor", SOFTWARE(CPU_MIGRATIONS)},
    {"alignment-faults", NULL, "unaligned accesses that the kernel mended",
     SOFTWARE(ALIGNMENT_FAULTS)},
    {"emulation-faults", NULL, "instructions that the kernel emulated", SOFTWARE(EMULATION_FAULTS)},
    {"cycles", "cpu-cycles", "processor cycles", HARDWARE(CPU_CYCLES)},
    {"ref-cycles", NULL, "cycles at the nominal frequency", HARDWARE(REF_CPU_CYCLES)},
    {"instructions", NULL, "instructions completed", HARDWARE(INSTRUCTIONS)},
    {"branches", "branch-instructions", "branches completed", HARDWARE(BRANCH_INSTRUCTIONS)},
    {"branch-misses", NULL, "mispredicted branches", HARDWARE(BRANCH_MISSES)},
    {"stalled-cycles-frontend", NULL, "cycles stalled in issuing",
     HARDWARE(STALLED_CYCLES_FRONTEND)},
    {"stalled-cycles-backend", NULL, "cycles stalled in completing",
     HARDWARE(STALLED_CYCLES_BACKEND)},
    {"cache-references", NULL, "cache accesses, mostly of the last level",
     HARDWARE(CACHE_REFERENCES)},
    {"cache-misses", NULL, "cache misses, mostly of the last level", HARDWARE(CACHE_MISSES)},
    {"L1-dcache-loads", NULL, "reads of the first data cache", CACHE(L1D, READ, ACCESS)},
    {"L1-dcache-load-misses", NULL, "its misses", CACHE(L1D, READ, MISS)},
    {"L1-icache-load-misses", NULL, "misses of the instruction cache", CACHE(L1I, READ, MISS)},
    {"LLC-loads", NULL, "reads of the last cache", CACHE(LL, READ, ACCESS)},
    {"LLC-load-misses", NULL, "its misses", CACHE(LL, READ, MISS)},
    {"LLC-stores", NULL, "writes to the last cache", CACHE(LL, WRITE, ACCESS)},
    {"LLC-store-misses", NULL, "its misses", CACHE(LL, WRITE, MISS)},
    {"dTLB-load-misses", NULL, "misses of the data TLB", CACHE(DTLB, READ, MISS)},
    {"iTLB-load-misses", NULL, "misses of the instruction TLB", CACHE(ITLB, READ, MISS)},
    {0}};

/* The program has not set its locale yet, so letter case means what it does in ASCII. */
static bool is_called(const char *name, const char *known)
{
    return known != NULL && strcasecmp(name, known) == 0;
}

static bool find_known(const char *name, struct counted_event *event)
{
    for (const struct known_event *known = known_events; known->name != NULL; known++)
        if (is_called(name, known->name) || is_called(name, known->alias)) {
            *event = (struct counted_event){"", known->source, known->type, known->config};
            snprintf(event->name, sizeof event->name, "%s", known->name);
            return true;
        }
    return false;
}

static bool find_raw(const char *name, struct counted_event *event)
{
    size_t digits = *name == 'r' ? strspn(name + 1, "0123456789abcdefABCDEF") : 0;

    if (digits == 0 || digits > 16 || name[1 + digits] != '\0')
        return false;
    *event = (struct counted_event){"", FROM_PERF, PERF_TYPE_RAW, strtoull(name + 1, NULL, 16)};
    snprintf(event->name, sizeof event->name, "%s", name);
    return true;
}

bool event_find(const char *name, struct counted_event *event)
{
    return find_known(name, event) || find_raw(name, event) || papi_find(name, event);
}

const char *event_obstacle(const struct counted_event *event)
{
    return counter_set_try(&(struct event_list){1, {*event}});
}

/* False if the list is full. */
static bool add_once(struct event_list *list, const struct counted_event *event)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i].name, event->name) == 0)
            return true;
    if (list->count == TPROF_MAX_COUNTERS)
        return false;
    list->items[list->count++] = *event;
    return true;
}

/* Adds the event if it can be counted together with the others. */
static bool add_if_possible(struct event_list *list, const char *name)
{
    struct event_list longer = *list;
    struct counted_event event;

    if (!event_find(name, &event) || !add_once(&longer, &event) || counter_set_try(&longer) != NULL)
        return false;
    *list = longer;
    return true;
}

static const char *add_hardware_events(struct event_list *list)
{
    if (!add_if_possible(list, "instructions"))
        return perf_hardware_obstacle() ?: "no counter is left for it";
    add_if_possible(list, "cycles");
    add_if_possible(list, "cache-misses");
    /* PAPI would count on one kind of core only. */
    if (core_kinds()->count == 1 && !add_if_possible(list, "PAPI_FP_OPS"))
        add_if_possible(list, "PAPI_DP_OPS");
    return NULL;
}

static const char *add_named(struct event_list *list, const char *name)
{
    struct counted_event event;

    if (is_called(name, HARDWARE_EVENTS))
        return add_hardware_events(list);
    if (!event_find(name, &event))
        return strncasecmp(name, "PAPI_", 5) == 0 && papi_obstacle() != NULL
                   ? papi_obstacle()
                   : "there is no such event";
    if (!add_once(list, &event))
        return "at most 10 events can be counted at once";
    return event_obstacle(&event);
}

bool event_list_read(struct event_list *list, const char *text, char *problem, size_t size)
{
    const char *obstacle = NULL;
    char name[MAX_EVENT_NAME];

    list->count = 0;
    for (text += strspn(text, SEPARATORS); *text != '\0'; text += strspn(text, SEPARATORS)) {
        size_t length = strcspn(text, SEPARATORS);

        snprintf(name, sizeof name, "%.*s", (int)length, text);
        text += length;
        obstacle = length < sizeof name ? add_named(list, name) : "its name is too long";
        if (obstacle != NULL) {
            snprintf(problem, size, "cannot count %s: %s", name, obstacle);
            return false;
        }
    }
    obstacle = list->count > 0 ? counter_set_try(list) : "the list names none";
    if (obstacle != NULL)
        snprintf(problem, size, "cannot count these events together: %s", obstacle);
    return obstacle == NULL;
}
