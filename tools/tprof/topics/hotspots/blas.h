/* Advice on a BLAS that is not tuned. */
#ifndef TPROF_TOPICS_HOTSPOTS_BLAS_H
#define TPROF_TOPICS_HOTSPOTS_BLAS_H
#include "tools/tprof/topics/adviser.h"

void advise_on_blas(struct adviser *adviser);

#endif
