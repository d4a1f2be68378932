/* Advice on file I/O: on what MPI-IO makes of a call, on frequent syncs, tiny requests and metadata
 * calls, and on slow I/O. */
#ifndef TPROF_TOPICS_IO_ADVICE_H
#define TPROF_TOPICS_IO_ADVICE_H
#include "tools/tprof/topics/adviser.h"

void advise_on_files(struct adviser *adviser);

#endif
