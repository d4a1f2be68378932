/* Compares the totals of a run with the same events kept whole. */
#ifndef TEST_LONG_LONG_H
#define TEST_LONG_LONG_H
#include "test/support/result.h"

#include <stdint.h>

#define LONG_PROGRAMS "\"$SRC/test/long/programs\""

/* Runs a command that records, with all detail and without a -o of its own, and must end with
 * `status`. Converts the one spool into the result `whole`, and into the result `summed` as if each
 * process had had `room` bytes for its events. */
void record_both_ways(int status, uint64_t room, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Both must have the same keys and values, apart from rounding, their `notes` and the name of the
 * `result`. */
void assert_same_json(const json_t *whole, const json_t *summed);

/* The same for what `tprof ARGUMENTS` says of the two results. Returns the report on `summed`. */
json_t *assert_same_figures(const char *arguments);

#endif
