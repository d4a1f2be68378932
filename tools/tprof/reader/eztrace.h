/* Reading the archives of EZTrace 2.0, which mean less than OTF2 says they do. What can be mended
 * is mended, and the rest is kept from the analyses or marked as a gap. */
#ifndef TPROF_READER_EZTRACE_H
#define TPROF_READER_EZTRACE_H
#include "tools/tprof/reader/reader.h"

/* Sets `is_eztrace`, and mends the definitions that have no references. */
void eztrace_mend_definitions(struct trace *trace);

void eztrace_mend_callbacks(OTF2_EvtReaderCallbacks *callbacks);
/* Whether a record tells of something that happened. */
bool eztrace_is_true(const struct cursor *at, const struct event *event);

/* Reads the events once, to find the run's length, the ranks' clocks and the gaps. */
void eztrace_survey(struct trace *trace);

#endif
