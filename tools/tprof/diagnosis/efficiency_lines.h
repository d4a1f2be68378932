/* The efficiencies, as lines of the snapshot. */
#ifndef TPROF_DIAGNOSIS_EFFICIENCY_LINES_H
#define TPROF_DIAGNOSIS_EFFICIENCY_LINES_H
#include "tools/tprof/diagnosis/overview.h"
#include "tools/tprof/topics/snapshot.h"

void snapshot_efficiencies(const struct snapshot *snapshot, const struct overview *overview);

#endif
