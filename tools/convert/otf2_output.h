/* Opens and closes libotf2 archives for writing, in bounded memory. The library reports success
 * even after a failed write, so this file also detects failures by itself. */
#ifndef TPROF_CONVERT_OTF2_OUTPUT_H
#define TPROF_CONVERT_OTF2_OUTPUT_H
#include <otf2/otf2.h>
#include <stdbool.h>

/* Starts the archive `name` in `folder`. The library prints nothing until otf2_output_close. A
 * definition must fit into one chunk, so the caller says how many bytes the largest may take. */
OTF2_Archive *otf2_output_open(const char *folder, const char *name, uint64_t largest_definition);
bool otf2_output_close(OTF2_Archive *archive);

/* Whether a write has failed since otf2_output_open. */
bool otf2_output_has_failed(void);

/* Whether an OTF2 file ends in OTF2's end mark, which shows that it was written completely. */
bool otf2_output_is_whole(const char *path);

/* Returns the message, to be freed, for a failure to write in `folder`, with its likely cause. */
char *otf2_output_failure(const char *folder);

#endif
