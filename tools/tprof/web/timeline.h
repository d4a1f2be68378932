/* The timeline as the page draws it: a strip (strip.h) for each thread and device, the shares
 * (shares.h) in its gaps, the overlays (overlays.h), and the calls that are kept with their own
 * times (first_calls.h, long_calls.h). page/timeline/model.js describes the JSON. */
#ifndef TPROF_WEB_TIMELINE_H
#define TPROF_WEB_TIMELINE_H
#include "tools/tprof/web/strip.h"
#include "tools/tprof/web/window.h"

#include <jansson.h>

/* Asks for the timeline in the trace's next pass. */
struct timeline *timeline_want(struct trace *trace, struct timeline_window window);

/* Makes that pass if it is still to be made, and frees the timeline. */
struct messages;
json_t *timeline_json(struct timeline *timeline, const struct messages *messages);

/* An empty strip for a location, or with NONE for the time that all locations have events. */
struct strip timeline_strip(const struct timeline *timeline, uint32_t location,
                            struct track pattern);

#endif
