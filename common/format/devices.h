/* The records of devices. A command is an entry and an exit on a queue's location; a record just
 * before the entry says how large it was. */
#ifndef TPROF_FORMAT_DEVICES_H
#define TPROF_FORMAT_DEVICES_H
#include "common/format/kinds.h"

#include <stdint.h>

enum spool_device_record {
    DEVICE_BYTES = TPROF_KIND(TPROF_FAMILY_DEVICES, 0), /* uint64_t */
    DEVICE_WORK,                                        /* struct device_work */
};

enum spool_device_definition {
    /* In a digest only: some event has one of these records. */
    DEVICE_HAS_SIZES = TPROF_KIND(TPROF_FAMILY_DEVICES, 0),
};

#define DEVICE_DIMENSIONS 3

/* Work items in all, and in one group. 0 is a dimension that is not used, or a group size that
 * was left to the runtime. */
struct device_work {
    uint64_t global[DEVICE_DIMENSIONS], local[DEVICE_DIMENSIONS];
};

#endif
