/* The devices' lines in the snapshot. */
#ifndef TPROF_GPU_SNAPSHOT_H
#define TPROF_GPU_SNAPSHOT_H
#include "tools/tprof/gpu/activity.h"
#include "tools/tprof/report/report.h"

/* Adds nothing if no device ran a command. It reads activity_analysis. */
void gpu_snapshot(struct report *report, struct trace *trace);

#endif
