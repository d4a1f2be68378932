/* Advice on unbalanced parallel regions and contended OpenMP locks. */
#ifndef TPROF_TOPICS_OMP_ADVICE_H
#define TPROF_TOPICS_OMP_ADVICE_H
#include "tools/tprof/topics/adviser.h"

void advise_on_threads(struct adviser *adviser);

#endif
