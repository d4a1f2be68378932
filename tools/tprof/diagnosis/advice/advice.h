/* Gathers the advice of the diagnosis and of all topics. */
#ifndef TPROF_DIAGNOSIS_ADVICE_ADVICE_H
#define TPROF_DIAGNOSIS_ADVICE_ADVICE_H
#include "tools/tprof/topics/adviser.h"

/* Fills the empty list of `adviser` with the advice that gains most, the largest gain first. */
void find_advice(struct adviser *adviser);
void advice_free(struct adviser *adviser);

#endif
