/* Reading a processor's model from the text of /proc/cpuinfo. */
#ifndef TPROF_RECORD_SETUP_CPUINFO_H
#define TPROF_RECORD_SETUP_CPUINFO_H
#include <stddef.h>

/* Writes the model of the first processor in `cpuinfo`, or "" if that does not tell. */
void cpuinfo_model(const char *cpuinfo, char *model, size_t size);

#endif
