/* The memory that a process has used, as the kernel reports it. */
#ifndef TPROF_FORMAT_USAGE_H
#define TPROF_FORMAT_USAGE_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Returns the figure after `label` in the text of /proc/PID/status, in bytes, or 0. */
static inline uint64_t usage_bytes(const char *status, const char *label)
{
    const char *line = strstr(status, label);

    return line != NULL ? 1024 * strtoull(line + strlen(label), NULL, 10) : 0;
}

#define USAGE_RSS "VmRSS:"
#define USAGE_PEAK_RSS "VmHWM:"
#define USAGE_PEAK_VIRTUAL "VmPeak:"

#endif
