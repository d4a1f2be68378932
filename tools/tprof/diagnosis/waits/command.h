/* The part of tprof waits that the snapshot prints too. */
#ifndef TPROF_DIAGNOSIS_WAITS_COMMAND_H
#define TPROF_DIAGNOSIS_WAITS_COMMAND_H
#include "tools/tprof/diagnosis/waits/waits.h"
#include "tools/tprof/output/report.h"

/* Adds a note if the waits could not be found, or are only lower bounds. */
void note_incomplete_waits(struct report *report, const struct trace *trace,
                           const struct waits *waits);

#endif
