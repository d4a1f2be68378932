/* Advice on a hot floating-point loop that runs as scalar code. */
#ifndef TPROF_TOPICS_LOOPS_ADVICE_H
#define TPROF_TOPICS_LOOPS_ADVICE_H
#include "tools/tprof/topics/adviser.h"

void advise_on_loops(struct adviser *adviser);

#endif
