/* The regions of one process, and their entries and exits on a timeline. */
#ifndef TPROF_CONVERT_PROCESS_REGIONS_H
#define TPROF_CONVERT_PROCESS_REGIONS_H
#include "common/format/core.h"
#include "tools/convert/process/timeline.h"
#include "tools/convert/records.h"

struct region {
    uint32_t base; /* itself, or for a call site the region called; 0 if it is not defined */
    uint32_t paradigm;
    uint64_t open;         /* how often, on the timeline in hand */
    uint64_t throttled_at; /* or 0 */
};

struct regions {
    ARRAY(struct region) all;
    bool has_throttled;
    ARRAY(uint32_t) metric_members;

    /* The rest is about the timeline in hand. */
    OTF2_TimeStamp earliest; /* for the next Enter or Leave */
    uint64_t calls;          /* that the next Enter stands for */
    OTF2_MetricRef counter_metric;
    uint8_t counter_count;
    OTF2_MetricValue counters[TPROF_MAX_COUNTERS];
};

void regions_read(struct regions *regions, const struct records *definitions);
void regions_free(struct regions *regions);

/* Starts a timeline. `counters` is as in its stream's header. */
void regions_begin(struct regions *regions, uint64_t counters);

/* An unknown region, and leaving one that is not open, are passed over. */
void timeline_enter(struct timeline *timeline, uint32_t id);
void timeline_leave(struct timeline *timeline, uint32_t id);

/* A throttled function may never report its return: closes those at the top as of their
 * throttling, if that was by `time`. */
void timeline_close_throttled(struct timeline *timeline, uint64_t time);

/* Writes a record of the recorder's own family. */
void regions_record(struct timeline *timeline, const struct record *record);

/* The innermost open region of a paradigm, or 0. */
uint32_t timeline_innermost(const struct timeline *timeline, enum tprof_paradigm paradigm);

/* Closes the scopes from the innermost on, until `depth` are left. */
void timeline_close_to(struct timeline *timeline, size_t depth);

#endif
