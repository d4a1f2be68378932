/* The end of the snapshot: its advice, or what it says of a run that gets none. */
#ifndef TPROF_DIAGNOSIS_ADVICE_VERDICT_H
#define TPROF_DIAGNOSIS_ADVICE_VERDICT_H
#include "tools/tprof/diagnosis/hang/verdict.h"
#include "tools/tprof/diagnosis/overview.h"
#include "tools/tprof/topics/snapshot.h"

void snapshot_verdict(const struct snapshot *snapshot, const struct overview *overview,
                      const struct hang *hang);

#endif
