/* The timeline as the page draws it: a strip (strip.h) for each thread and device, the shares
 * (shares.h) in its gaps, and the overlays (overlays.h). page/timeline/model.js describes the JSON.
 */
#ifndef TPROF_WEB_TIMELINE_H
#define TPROF_WEB_TIMELINE_H
#include "tools/tprof/web/strip.h"

#include <jansson.h>

/* Which part of the run to draw, and how finely. */
struct timeline_window {
    uint64_t from, to;   /* ticks */
    uint32_t first, end; /* locations */
    size_t segments;     /* exact ones, for all tracks together */
    size_t slices;       /* the most for one reduced track */
    bool has_shares;     /* a page needs them once, and not again with each zoom */
};

/* All that the trace's view holds. */
struct timeline_window whole_window(const struct trace *trace, size_t segments);

/* Asks for the timeline in the trace's next pass. */
struct timeline *timeline_want(struct trace *trace, struct timeline_window window);

/* Makes that pass if it is still to be made, and frees the timeline. */
struct messages;
json_t *timeline_json(struct timeline *timeline, const struct messages *messages);

/* An empty strip for a location, or with NONE for the time that all locations have events. */
struct strip timeline_strip(const struct timeline *timeline, uint32_t location,
                            struct track pattern);

#endif
