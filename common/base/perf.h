/* The kernel's perf events. */
#ifndef TPROF_BASE_PERF_H
#define TPROF_BASE_PERF_H
#include <linux/perf_event.h>
#include <stdint.h>

/* An event that counts in user mode only, which an unprivileged process may ask for. */
struct perf_event_attr perf_user_event(uint32_t type, uint64_t config);

/* Opens it for a thread, or this one for 0, in the group of `leader`, or a new one for -1.
 * Returns a descriptor, or minus the errno. */
int perf_open(const struct perf_event_attr *event, int tid, int leader);

/* What a failure of perf_open means to a user. */
const char *perf_obstacle(int error);

/* Why the processor's own counters cannot be used here, or NULL. */
const char *perf_hardware_obstacle(void);

#endif
