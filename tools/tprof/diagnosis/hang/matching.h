/* Pairs the receives that have not ended with the messages that are under way, as MPI does. */
#ifndef TPROF_DIAGNOSIS_HANG_MATCHING_H
#define TPROF_DIAGNOSIS_HANG_MATCHING_H
#include "tools/tprof/diagnosis/hang/standings.h"

/* Sets `is_matched` of sends, receives and probes, and takes the matched messages out of the counts
 * of the unreceived ones. Where a tag is not known, whatever may match does. */
void match_unfinished(struct standings *standings);

/* Whether all messages between a rank and an operation's peers were counted, so that one without
 * `is_matched` certainly has no partner. */
bool is_known_unmatched(const struct standings *standings, uint32_t rank,
                        const struct operation *operation);

/* A message to `rank` that `receive` would take if it were not for its tag, or else if it were not
 * for its communicator; or NULL. */
const struct unreceived *near_miss(const struct standings *standings, uint32_t rank,
                                   const struct operation *receive);

#endif
