/* The calls whose true times a row's track cannot give: those that reach beyond the timeline's
 * window or fill half of it, and those that never returned because their process was cut short. */
#ifndef TPROF_WEB_LONG_CALLS_H
#define TPROF_WEB_LONG_CALLS_H
#include "tools/tprof/web/path_list.h"
#include "tools/tprof/web/window.h"

/* Asks for them in the trace's next pass. None is deeper than `depth`, but for the innermost
 * call that never returned. */
struct long_calls *long_calls_want(struct trace *trace, struct timeline_window window,
                                   size_t depth);
void long_calls_free(struct long_calls *calls);

/* Sets "long_calls" in a row, and "ending" if its thread was cut short within a whole window. */
void add_long_calls(json_t *row, const struct long_calls *calls, uint32_t location,
                    struct path_list *paths);

#endif
