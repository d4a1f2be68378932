/* What the timeline draws over its tracks: messages, waits and the critical path. */
#ifndef TPROF_WEB_OVERLAYS_H
#define TPROF_WEB_OVERLAYS_H
#include "tools/tprof/web/timeline.h"

/* Keeps up to `most` of the trace's messages, chosen at random, when the trace is first read. */
struct messages *messages_want(struct trace *trace, size_t most);
void messages_free(struct messages *messages);

/* Sets "messages" in `json`: those of the window, in random order, as many as it has room for. */
void add_messages(json_t *json, const struct messages *messages,
                  const struct timeline_window *window);

/* Sets "waits", "causes" and "critical_path". Each is a strip that starts as `pattern`. */
void add_waits(json_t *json, struct trace *trace, const struct timeline *timeline,
               const struct timeline_window *window, struct track pattern);
void add_critical_path(json_t *json, struct trace *trace, const struct timeline *timeline,
                       struct track pattern);

#endif
