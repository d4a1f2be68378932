/* Writes the folder of a result's totals (common/format/totals.h): a link to the file of each
 * summed process, and the index. */
#ifndef TPROF_CONVERT_TOTALS_INDEX_H
#define TPROF_CONVERT_TOTALS_INDEX_H
#include "tools/convert/merge/merged_run.h"

/* Keeps what the index needs of a process's digest, and maps the attribute that marks its gaps. */
void totals_index_read(struct merged_run *run, struct process *process,
                       const struct records *digest);

bool totals_index_is_needed(const struct merged_run *run);

/* Does nothing unless it is needed. Returns false with a failure noted (failure.h). */
bool totals_index_write(const struct merged_run *run, const char *folder);

/* Adds a note if the run ended before the stretch that the user chose. */
void totals_index_add_note(struct merged_run *run);

#endif
