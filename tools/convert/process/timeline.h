/* One location's events while they are written. It keeps them nested whatever the spool holds:
 * all that a family opens is closed, at the latest with the region around it. */
#ifndef TPROF_CONVERT_PROCESS_TIMELINE_H
#define TPROF_CONVERT_PROCESS_TIMELINE_H
#include "common/base/alloc.h"

#include <otf2/otf2.h>
#include <stdbool.h>

struct timeline;
struct open_scope;

/* Writes the record that ends `scope`, for a spool that lacks it. */
typedef void scope_closer(struct timeline *timeline, const struct open_scope *scope);

/* Something that has begun and not ended: a region, a team, a collective, a task. */
struct open_scope {
    scope_closer *close; /* also tells the kinds of scope apart; NULL for a region */
    uint64_t data[4];    /* the family's own */
};

struct timeline {
    OTF2_EvtWriter *writer;
    OTF2_AttributeList *attributes;  /* empty between events */
    bool has_attributes;             /* set it to leave some there for the next Enter */
    OTF2_TimeStamp time;             /* of the record in hand; it never falls */
    uint32_t thread;                 /* as tprof_thread_number gave it */
    ARRAY(struct open_scope) scopes; /* outermost first */
    struct regions *regions;
};

void timeline_open(struct timeline *timeline, struct open_scope scope);

/* The innermost open scope of that kind, or NULL. It holds until the next timeline_open. */
struct open_scope *timeline_find(struct timeline *timeline, scope_closer *kind);

/* Closes all that is open inside `scope` and forgets `scope`, whose end the caller then writes. */
void timeline_end(struct timeline *timeline, const struct open_scope *scope);

#endif
