/* Advice on idle devices and on transfers that outweigh the kernels. */
#ifndef TPROF_TOPICS_GPU_ADVICE_H
#define TPROF_TOPICS_GPU_ADVICE_H
#include "tools/tprof/topics/adviser.h"

void advise_on_devices(struct adviser *adviser);

#endif
