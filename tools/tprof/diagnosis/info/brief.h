/* tprof snapshot --brief: the snapshot in a few lines, as tracerun --summary leaves it in a log. */
#ifndef TPROF_DIAGNOSIS_INFO_BRIEF_H
#define TPROF_DIAGNOSIS_INFO_BRIEF_H
#include "tools/tprof/cli/command.h"

/* Makes the whole snapshot, and adds the gist of it to `report`. Returns the status. */
int report_brief(struct trace *trace, struct report *report);

#endif
