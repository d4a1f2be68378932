/* Finds a taskloop by the region of its tasks, which is all that a task knows of it. */
#ifndef TPROF_OMP_TASKLOOPS_H
#define TPROF_OMP_TASKLOOPS_H
#include <stdint.h>

/* A task's region must fit in this many bits. */
#define TASK_REGION_BITS 20

struct taskloop {
    const void *_Atomic site;
    const void *_Atomic reported_site; /* what the runtime reports for the loop and its tasks */
};

void taskloop_remember(uint32_t region, const void *site, const void *reported_site);
/* Returns NULL unless `region` is that of a taskloop's tasks. */
const struct taskloop *taskloop_of_region(uint32_t region);

#endif
