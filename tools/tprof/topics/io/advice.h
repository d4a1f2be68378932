/* Advice on tiny reads and writes, on metadata calls, and on slow file I/O. */
#ifndef TPROF_TOPICS_IO_ADVICE_H
#define TPROF_TOPICS_IO_ADVICE_H
#include "tools/tprof/topics/adviser.h"

void advise_on_files(struct adviser *adviser);

#endif
