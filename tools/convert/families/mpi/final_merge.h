/* Turns the final states of the ranks (final_records.h) into the properties TPROF::STANDING…, which
 * doc/format.md describes. Of the messages, only those remain that were sent and not received. */
#ifndef TPROF_CONVERT_FAMILIES_MPI_FINAL_MERGE_H
#define TPROF_CONVERT_FAMILIES_MPI_FINAL_MERGE_H
#include "tools/convert/merge/merged_run.h"

/* All zeros is empty. */
struct final_merge {
    ARRAY(struct records) ranks;
};

void final_merge_read(struct final_merge *merge, const struct process *process,
                      const struct records *digest);

/* Call it once the communicators are mapped and the clocks are aligned. It frees `merge`. */
void final_merge_end(struct final_merge *merge, struct merged_run *run);

#endif
