/* Follows the records of a rank that was killed or is alive, to learn what it has sent, received
 * and left unfinished. That goes into its digest (final_records.h), for final_merge.h. */
#ifndef TPROF_CONVERT_FAMILIES_MPI_FINAL_STATE_H
#define TPROF_CONVERT_FAMILIES_MPI_FINAL_STATE_H
#include "tools/convert/families/family.h"

/* Returns NULL for a process that has ended properly, or whose last records are missing. */
struct final_state *final_state_new(const struct spool_process *header);

void final_state_see(struct final_state *state, const struct timeline *timeline,
                     const struct record *record);
void final_state_gap(struct final_state *state);
void final_state_thread_end(struct final_state *state, const struct timeline *timeline);

/* Adds to the digest, which must have all locations by now, and frees `state`. */
void final_state_end(struct final_state *state, struct conversion *conversion);

#endif
