/* The records of GPUs and other devices. A command, such as a kernel or a transfer, is an entry and
 * an exit in the stream of its queue. A record just before the entry says how large it was. */
#ifndef TPROF_FORMAT_DEVICES_H
#define TPROF_FORMAT_DEVICES_H
#include "common/format/kinds.h"
#include "common/format/totals.h"

#include <stdint.h>

enum spool_device_record {
    DEVICE_BYTES = TPROF_KIND(TPROF_FAMILY_DEVICES, 0), /* uint64_t: the bytes that it moved */
    DEVICE_WORK,                                        /* struct device_work */
    /* struct device_place. A command without one has its device to itself, and was idle since the
     * last one in its stream. Every command has at least one of these three records. */
    DEVICE_PLACE,
    /* Only in a stream's state (piece.h), after the records of a command that has been entered. Its
     * uint64_t is the time up to which some slice has that command. */
    DEVICE_RUNNING,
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

/* How a command lies among those of its device that were recorded before it, in any stream. */
struct device_place {
    uint64_t overlap; /* its ticks during which the device was busy already */
    uint64_t idle; /* the length of the gap that lies between it and all those, if there is one */
    /* The former length of the longest gap that it has shortened, or DEVICE_UNKNOWN_GAP if it began
     * so long ago that `overlap` may be too large. */
    uint64_t shortened;
};

#define DEVICE_UNKNOWN_GAP (UINT64_MAX - 1)

/* The sums of a stream have up to this many rows for the work sizes of its kernels. The converter,
 * which goes on from the last checkpoint, counts anew. */
#define DEVICE_MAX_SIZES 4096

/* The facts of a command. As in totals.h, each comment names a row's `id`, `other` and `variant`,
 * and then its sums. */
enum device_totals_kind {
    TOTALS_DEVICE_BYTES = TOTALS_FIRST_DEVICE, /* none; count, ticks, bytes */
    /* One dimension of a work size, below the row of the dimension before it: the lower half of its
     * global size, its local size, and DEVICE_SIZE_VARIANT. The row of the last dimension has
     * count, ticks, least and most of the commands' time, and their work items in `bytes`. */
    TOTALS_DEVICE_SIZE,
    TOTALS_DEVICE_OTHER_SIZES, /* none; the same sums for the sizes past the limit */
    TOTALS_DEVICE_SPAN, /* none; least and most of the times when they ran, and ticks of overlap */
    TOTALS_DEVICE_GAP,  /* none, none, enum device_gap; most is the longest */
};

#define DEVICE_SIZE_VARIANT(dimension, global) ((unsigned)((global) >> 32 << 2 | (dimension)))
#define DEVICE_SIZE_BITS 46

enum device_gap {
    DEVICE_GAP_INNER,
    DEVICE_GAP_LEADING, /* it began in an earlier slice */
    DEVICE_GAP_SHORTENED,
};

#endif
