/* The snapshot's lines on the use and the binding of CPUs. */
#ifndef TPROF_DIAGNOSIS_PROCESSORS_H
#define TPROF_DIAGNOSIS_PROCESSORS_H
#include "tools/tprof/diagnosis/overview.h"
#include "tools/tprof/topics/snapshot.h"

void snapshot_processors(const struct snapshot *snapshot, const struct overview *overview);

/* Adds the table `binding`, with the CPUs of each working thread. */
void snapshot_binding_table(const struct snapshot *snapshot, const struct overview *overview);

#endif
