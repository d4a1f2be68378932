/* A track (track.h) for each stretch of a row that has single events. Between the stretches of a
 * summed run nothing is added, so nothing can be drawn across a gap. Each stretch is reduced by
 * itself, so a short window in a long run keeps its detail. */
#ifndef TPROF_WEB_STRIP_H
#define TPROF_WEB_STRIP_H
#include "tools/tprof/reader/summed.h"
#include "tools/tprof/web/track.h"

#include <jansson.h>

struct strip {
    ARRAY(struct track) tracks;
    size_t open; /* the first track that has not reached its end */
    bool has_gaps;
};

/* For a row that has all its events. Its one track starts as `pattern`. */
struct strip strip_whole(struct track pattern);

/* The stretches within the time of `pattern` share out its limit and its slices. Unless `chosen` is
 * NULL, only those count that overlap one of the chosen. */
struct strip strip_with_gaps(struct track pattern, struct stretches stretches,
                             const struct stretches *chosen);

/* The time since the last call, or since the beginning, was spent in `value`. */
void strip_add(struct strip *strip, uint64_t until, uint32_t value);

/* Spends the rest in NONE, and frees the strip. `number` gives what JSON has for a value. */
typedef uint32_t value_numberer(void *context, uint32_t value);
json_t *strip_json(struct strip *strip, value_numberer *number, void *context);

#endif
