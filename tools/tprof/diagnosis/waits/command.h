/* The part of tprof waits that the snapshot prints too. */
#ifndef TPROF_DIAGNOSIS_WAITS_COMMAND_H
#define TPROF_DIAGNOSIS_WAITS_COMMAND_H
#include "tools/tprof/diagnosis/waits/waits.h"
#include "tools/tprof/output/report.h"

/* Says whether the waits are estimates or lower bounds, or could not be found. */
void describe_waits(struct report *report, const struct trace *trace, const struct waits *waits);

#endif
