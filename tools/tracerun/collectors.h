/* Which collectors and counters can work on this machine. */
#ifndef TPROF_TRACERUN_COLLECTORS_H
#define TPROF_TRACERUN_COLLECTORS_H
#include "common/settings/settings.h"

/* Prints the answer to --list. */
void collectors_print(void);

/* Refuses, with a message, a collector or counter that was asked for and cannot work. */
bool collectors_check(const struct tprof_settings *settings);

/* Whether this installation has `library`. An adapter is missing if it could not be built. */
bool library_is_installed(const char *library);

#endif
