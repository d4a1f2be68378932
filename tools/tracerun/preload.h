/* Setting the environment so that the program loads the recorder and the adapters. */
#ifndef TPROF_TRACERUN_PRELOAD_H
#define TPROF_TRACERUN_PRELOAD_H
#include "common/settings/settings.h"

/* Puts the recorder and the wanted adapters into LD_PRELOAD. */
void preload_libraries(const struct tprof_settings *settings);

#endif
