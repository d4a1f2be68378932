/* The events that --counters can name. */
#ifndef TPROF_SAMPLER_COUNTER_EVENTS_H
#define TPROF_SAMPLER_COUNTER_EVENTS_H
#include "common/format/kinds.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MAX_EVENT_NAME 120
/* Stands for those of the snapshot's events that this machine has. */
#define HARDWARE_EVENTS "hardware"

enum event_source {
    /* The kernel keeps these for every thread, so they need no permission and no descriptor. */
    FROM_USAGE,
    FROM_CLOCK,
    FROM_PERF,
    FROM_PAPI,
    EVENT_SOURCES
};

/* For FROM_USAGE, `config` has the figures to add up. */
enum {
    USAGE_MINOR_FAULTS = 1,
    USAGE_MAJOR_FAULTS = 2,
    USAGE_SWITCHES = 4,
};

struct counted_event {
    char name[MAX_EVENT_NAME];
    enum event_source source;
    uint32_t type;   /* perf's */
    uint64_t config; /* perf's, or PAPI's code */
};

struct event_list {
    uint32_t count;
    struct counted_event items[TPROF_MAX_COUNTERS];
};

struct known_event {
    const char *name, *alias, *help;
    enum event_source source;
    uint32_t type;
    uint64_t config;
};

/* Ends with a NULL name. */
extern const struct known_event known_events[];

/* Looks a name up among these, perf's raw codes and PAPI's events. */
bool event_find(const char *name, struct counted_event *event);

/* Why this thread cannot count the event, or NULL. */
const char *event_obstacle(const struct counted_event *event);

/* Reads a list with commas or blanks, and tries each event. False with a sentence in `problem`. */
bool event_list_read(struct event_list *list, const char *text, char *problem, size_t size);

#endif
