/* The notes that reports carry about the result itself, such as its gaps. */
#ifndef TPROF_CLI_NOTES_H
#define TPROF_CLI_NOTES_H
#include "tools/tprof/output/report.h"
#include "tools/tprof/reader/trace.h"

/* Adds `complete`, `result` and the notes on gaps and throttling that every report carries. */
void report_gaps(struct report *report, const struct trace *trace);
/* Adds what the recorder had to tell the user, such as why OpenMP could not be seen. */
void report_recorder_notes(struct report *report, const struct trace *trace);
/* Says so if the view has processes that are no ranks, such as workers. */
void report_other_processes(struct report *report, const struct trace *trace);
/* Points to tprof hotspots if the result has samples but no functions of the program's own. */
void report_samples_hint(struct report *report, struct trace *trace);

#endif
