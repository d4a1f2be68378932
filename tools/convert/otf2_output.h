/* Writes libotf2 archives, in bounded memory and with every result of the library checked.
 *
 * The library hands each of its errors to one callback, also those that it then drops. So nobody
 * needs to test what a writer's function returns. An error of the system is noted as a failure
 * (failure.h), and any other is a "refusal": the library would not take a record. */
#ifndef TPROF_CONVERT_OTF2_OUTPUT_H
#define TPROF_CONVERT_OTF2_OUTPUT_H
#include <otf2/otf2.h>
#include <stdbool.h>

/* Starts the archive `name` in `folder`, or returns NULL. Both texts must last until it is closed,
 * and only one archive may be open. A definition must fit into one chunk, so the caller says how
 * many bytes the largest may take. */
OTF2_Archive *otf2_output_open(const char *folder, const char *name, uint64_t largest_definition);

/* Starts an archive of which only event files are written, directly into the existing `folder`. */
OTF2_Archive *otf2_output_open_events(const char *folder);

/* Each closes a location's writer, and returns true if no failure is noted and its file is whole.
 * Only one writer of each kind may be open. */
bool otf2_output_close_events(OTF2_Archive *archive, OTF2_EvtWriter *writer,
                              OTF2_LocationRef location);
bool otf2_output_close_definitions(OTF2_Archive *archive, OTF2_DefWriter *writer,
                                   OTF2_LocationRef location);

/* Whether a record was refused since the last call. */
bool otf2_output_take_refusal(void);

/* Does the same for the global definitions and the anchor. A refusal that nobody has taken becomes
 * a failure. */
bool otf2_output_close(OTF2_Archive *archive);

#endif
