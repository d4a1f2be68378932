/* The records of GPUs and other devices. A command, such as a kernel or a transfer, is an entry and
 * an exit in the stream of its queue. A record just before the entry says how large it was. */
#ifndef TPROF_FORMAT_DEVICES_H
#define TPROF_FORMAT_DEVICES_H
#include "common/format/kinds.h"

#include <stdint.h>

enum spool_device_record {
    DEVICE_BYTES = TPROF_KIND(TPROF_FAMILY_DEVICES, 0), /* uint64_t: the bytes that it moved */
    DEVICE_WORK,                                        /* struct device_work */
};

enum spool_device_definition {
    /* Only in a digest, with a bool that is true: some event has one of the records above. */
    DEVICE_HAS_SIZES = TPROF_KIND(TPROF_FAMILY_DEVICES, 0),
};

#define DEVICE_DIMENSIONS 3

/* A kernel's work items in each dimension: in all, and in one work group. 0 stands for a dimension
 * that is not used, or for a group size that was left to the runtime. */
struct device_work {
    uint64_t global[DEVICE_DIMENSIONS], local[DEVICE_DIMENSIONS];
};

#endif
