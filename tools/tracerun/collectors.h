/* Which collectors and counters can work on this machine. */
#ifndef TPROF_TRACERUN_COLLECTORS_H
#define TPROF_TRACERUN_COLLECTORS_H
#include "common/settings/settings.h"

/* For --list. */
void collectors_print(void);

/* Refuses, with a message, a collector or counter that was asked for and cannot work. */
bool collectors_check(const struct tprof_settings *settings);

/* Puts the recorder and the wanted adapters into LD_PRELOAD. */
void collectors_preload(const struct tprof_settings *settings);

#endif
