/* What the devices did: kernels, transfers and idle time. Times are ticks within the view. */
#ifndef TPROF_TOPICS_GPU_DEVICES_H
#define TPROF_TOPICS_GPU_DEVICES_H
#include "tools/tprof/reader/analysis.h"

#define DIMENSIONS 3

enum work_kind {
    WORK_KERNEL,
    WORK_TO_DEVICE,
    WORK_TO_HOST,
    WORK_OTHER,   /* any other command on memory */
    WORK_UNTIMED, /* a copy that was no command, so that only its size is known */
    WORK_CALL,    /* a call of the device's API on the host */
    WORK_KINDS
};

/* Work items in all and in one group; 0 is unused, or not known. */
struct shape {
    uint64_t global[DIMENSIONS], local[DIMENSIONS];
};

struct work {
    const char *name;
    enum work_kind kind;
    uint64_t calls, ticks, shortest, longest;
    uint64_t bytes, sized_ticks; /* of the calls whose bytes are known */
    bool has_bytes;
    double items;       /* over all calls */
    struct shape shape; /* of several, the one with the most time */
    uint32_t shapes;
};

/* A device as one process used it. */
struct device_use {
    const char *name;
    uint32_t process, locations;
    uint64_t commands, kernel_ticks, memory_ticks;
    uint64_t busy;                                /* while at least one command ran */
    uint64_t idle, longest_idle;                  /* between the first and the last command */
    uint64_t unused;                              /* of the process's life, before and after them */
    bool is_busy_estimated, is_longest_estimated; /* the first goes for `idle` too */
};

struct device_activity {
    ARRAY(struct work) works;    /* one for each kind and name, longest first */
    ARRAY(struct work) by_shape; /* one for each kernel and shape, longest first */
    ARRAY(struct device_use) devices;
    bool has_other_sizes; /* totals have kernels whose work size they do not say */
};

extern const struct analysis devices_analysis;

/* Seconds, as means over the devices that ran a command. */
struct device_totals {
    size_t devices;
    double kernels, transfers, busy, idle;
    bool is_idle_estimated;
};
struct device_totals device_totals(const struct device_activity *activity,
                                   const struct trace *trace);

#endif
