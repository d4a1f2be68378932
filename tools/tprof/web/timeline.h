/* The timeline as the page draws it: a track (track.h) for each thread and device, and the overlays
 * (overlays.h) on them. page/timeline/model.js describes the JSON. */
#ifndef TPROF_WEB_TIMELINE_H
#define TPROF_WEB_TIMELINE_H
#include "tools/tprof/reader/trace.h"
#include "tools/tprof/web/track.h"

#include <jansson.h>

/* Which part of the run to draw, and how finely. */
struct timeline_window {
    uint64_t from, to;   /* ticks */
    uint32_t first, end; /* locations */
    size_t segments;     /* exact ones, for all tracks together */
    size_t slices;       /* the most for one reduced track */
};

/* All that the trace's view holds. */
struct timeline_window whole_window(const struct trace *trace, size_t segments);

/* Asks for the timeline in the trace's next pass. */
struct timeline *timeline_want(struct trace *trace, struct timeline_window window);

/* Makes that pass if it is still to be made, and frees the timeline. */
struct messages;
json_t *timeline_json(struct timeline *timeline, const struct messages *messages);

/* Takes over the segments of a track that has ended. */
json_t *track_json(struct track *track);

#endif
