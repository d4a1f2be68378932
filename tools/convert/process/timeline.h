/* A timeline is one location's events while they are being written. It keeps a stack of all that
 * has begun and not ended, so that the events nest properly whatever the spool holds: a scope whose
 * end is missing is closed with the region around it, or at the end of the location. */
#ifndef TPROF_CONVERT_PROCESS_TIMELINE_H
#define TPROF_CONVERT_PROCESS_TIMELINE_H
#include "tools/convert/process/regions.h"

#include <otf2/otf2.h>

struct timeline;
struct open_scope;

/* Writes the event that ends `scope`, for a spool that lacks it. */
typedef void scope_closer(struct timeline *timeline, const struct open_scope *scope);

/* Something that has begun and not ended: a region, a team, a collective, a task. */
struct open_scope {
    scope_closer *close; /* also tells the kinds of scope apart; NULL for a region */
    uint64_t data[4];    /* for the family that opened it; a region has its id in the first */
};

struct timeline {
    OTF2_EvtWriter *writer;
    OTF2_AttributeList *attributes;  /* empty between events, unless `has_attributes` is set */
    bool has_attributes;             /* a family has left attributes there for the next Enter,
                                        or its scope's closer for the next Leave */
    OTF2_TimeStamp time;             /* of the current record; it never decreases */
    uint32_t thread;                 /* the stream's number, as tprof_thread_number gave it */
    ARRAY(struct open_scope) scopes; /* outermost first */

    bool is_after_gap; /* some of the earlier events are only in the totals (stretches.h) */
    bool has_thread;   /* the outermost scope is the thread itself, which no gap closes */

    uint64_t stream_time; /* the time that the next event's delta counts from */
    uint64_t next_word;   /* that event's place in the stream */
    uint32_t last_fold;   /* the folded region if the last event was a fold, else 0 */

    /* The rest is for entering and leaving regions; families do not use it. */
    struct regions *regions;
    OTF2_TimeStamp earliest; /* the earliest time that the next Enter or Leave may have */
    uint64_t calls;          /* how many calls the next Enter stands for */
    OTF2_MetricRef counter_metric;
    uint8_t counter_count;
    OTF2_MetricValue counters[TPROF_MAX_COUNTERS]; /* written before each Enter and Leave */
    uint64_t counter_offsets[TPROF_MAX_COUNTERS];  /* what the stream's earlier threads counted */
};

/* For the families */

void timeline_open(struct timeline *timeline, struct open_scope scope);

/* Returns the innermost open scope of that kind, or NULL. It is valid until another is opened. */
struct open_scope *timeline_find(struct timeline *timeline, scope_closer *kind);

/* Closes all that is open inside the innermost scope of that kind, and moves that scope off the
 * timeline into `*taken`. The caller then writes its end. Returns false if there is none. */
bool timeline_take(struct timeline *timeline, scope_closer *kind, struct open_scope *taken);

/* For the recorder's own events */

/* Prepares for the first region. `counters` is the field of that name in the stream's header. */
void timeline_begin(struct timeline *timeline, struct regions *regions, uint64_t counters);

/* Both ignore a region that is not defined, and the second also one that is not open. */
void timeline_enter(struct timeline *timeline, uint32_t id);
void timeline_leave(struct timeline *timeline, uint32_t id);

/* Closes scopes, innermost first, until `depth` are left. */
void timeline_close_to(struct timeline *timeline, size_t depth);

/* How many of the outermost scopes stay open over a gap: the root region, or the thread. */
static inline size_t timeline_lasting_scopes(const struct timeline *timeline)
{
    return timeline->scopes.count > 0 && (timeline->thread == 0 || timeline->has_thread);
}

/* A function that is throttled while it is open may never report its return. This closes the
 * innermost regions that were throttled by `time`, each at the moment of its throttling. */
void timeline_close_throttled(struct timeline *timeline, uint64_t time);

/* Returns the id of the innermost open region of a paradigm, or 0. */
uint32_t timeline_innermost(const struct timeline *timeline, enum tprof_paradigm paradigm);

void timeline_write_metric(struct timeline *timeline, OTF2_MetricRef metric, uint8_t count,
                           const OTF2_MetricValue *values);

#endif
