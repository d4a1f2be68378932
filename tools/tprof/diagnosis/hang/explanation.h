/* The advice for a run that hangs. */
#ifndef TPROF_DIAGNOSIS_HANG_EXPLANATION_H
#define TPROF_DIAGNOSIS_HANG_EXPLANATION_H
#include "tools/tprof/diagnosis/hang/verdict.h"
#include "tools/tprof/topics/adviser.h"

/* The verdict must not be VERDICT_NONE. */
struct advice explain_hang(const struct hang *hang);

static inline const char *verdict_key(enum verdict verdict)
{
    return verdict == VERDICT_NONE ? "none" : verdict == VERDICT_DEADLOCK ? "deadlock" : "hang";
}

#endif
