/* The events that --counters can name. An event here is perf's and PAPI's word for a thing that can
 * be counted, such as a page fault. */
#ifndef TPROF_SAMPLER_COUNTER_EVENTS_H
#define TPROF_SAMPLER_COUNTER_EVENTS_H
#include "common/format/kinds.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MAX_EVENT_NAME 120
/* This name stands for the hardware events that `tprof -s` uses, as far as the machine has them. */
#define HARDWARE_EVENTS "hardware"

enum event_source {
    /* The kernel keeps the first two for every thread, so they need no permission or descriptor. */
    FROM_USAGE, /* getrusage */
    FROM_CLOCK, /* the thread's processor-time clock */
    FROM_PERF,
    FROM_PAPI,
    EVENT_SOURCES
};

/* For FROM_USAGE, these bits of `config` say which of getrusage's figures to add up. */
enum {
    USAGE_MINOR_FAULTS = 1,
    USAGE_MAJOR_FAULTS = 2,
    USAGE_SWITCHES = 4,
};

struct counted_event {
    char name[MAX_EVENT_NAME];
    enum event_source source;
    uint32_t type;   /* perf's event type */
    uint64_t config; /* perf's config, PAPI's code, or USAGE_ bits */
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

/* The events that tprof has names for. The list ends with a NULL name. */
extern const struct known_event known_events[];

/* Looks a name up among the known events, perf's raw codes and PAPI's events. */
bool event_find(const char *name, struct counted_event *event);

/* Why this thread cannot count the event, or NULL. */
const char *event_obstacle(const struct counted_event *event);

/* Parses names with commas or blanks between them, and tries to count each event. On failure it
 * returns false, with a sentence in `problem`. */
bool event_list_read(struct event_list *list, const char *text, char *problem, size_t size);

#endif
