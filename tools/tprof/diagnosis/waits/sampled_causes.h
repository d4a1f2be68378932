/* Names the sampled function that made a rank late, within the recorded one that causes.h found.
 *
 * The best evidence is the samples that the two threads took before the cause's chosen waits. If
 * those are too few, or were cut and the whole view does not confirm them, their samples of the
 * whole view are compared. If those are alike too, a function is named only if it has most of the
 * recorded one's time. */
#ifndef TPROF_DIAGNOSIS_WAITS_SAMPLED_CAUSES_H
#define TPROF_DIAGNOSIS_WAITS_SAMPLED_CAUSES_H
#include "tools/tprof/diagnosis/waits/parties.h"
#include "tools/tprof/diagnosis/waits/sample_evidence.h"

/* Narrows each cause for which the samples tell more: its function, its path and what it explains.
 */
void name_sampled_causes(struct mpi_run *run, const struct sample_evidence *evidence,
                         const struct parties *parties);

#endif
