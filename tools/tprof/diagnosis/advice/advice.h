/* Gathers the advice of the diagnosis and of all topics. */
#ifndef TPROF_DIAGNOSIS_ADVICE_ADVICE_H
#define TPROF_DIAGNOSIS_ADVICE_ADVICE_H
#include "tools/tprof/diagnosis/hang/verdict.h"
#include "tools/tprof/diagnosis/overview.h"
#include "tools/tprof/topics/adviser.h"

/* Fills the empty list of `adviser` with the advice that gains most, the largest gain first.
 * `hang` is what find_hang has returned. */
void find_advice(struct adviser *adviser, const struct overview *overview, const struct hang *hang);
void advice_free(struct adviser *adviser);

#endif
