/* Writing through libotf2, in bounded memory and without trusting its reports of success. */
#ifndef TPROF_CONVERT_OTF2_OUTPUT_H
#define TPROF_CONVERT_OTF2_OUTPUT_H
#include <otf2/otf2.h>
#include <stdbool.h>

/* The attributes that events name, the same in every process. */
enum {
    CALLS_ATTRIBUTE,
    CALL_SITE_ATTRIBUTE
};

/* Starts the archive `name` in `folder`. The library says nothing on standard error until
 * otf2_output_close. A definition must fit one chunk, so the caller says how many bytes it may
 * take. */
OTF2_Archive *otf2_output_open(const char *folder, const char *name, uint64_t largest_definition);
bool otf2_output_close(OTF2_Archive *archive);

/* Whether a write has failed since otf2_output_open. */
bool otf2_output_has_failed(void);

/* Whether an OTF2 file ends in its end mark. */
bool otf2_output_is_whole(const char *path);

/* One line on a failure to write in `folder`, with the likely cause. */
char *otf2_output_failure(const char *folder);

#endif
