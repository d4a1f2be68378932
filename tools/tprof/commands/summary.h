#ifndef TPROF_COMMANDS_SUMMARY_H
#define TPROF_COMMANDS_SUMMARY_H
#include "tools/tprof/cli/command.h"

/* Adds a note that points to tprof hotspots if the result has samples but no functions of the
 * program's own. */
void note_samples(struct report *report, struct trace *trace);

#endif
