/* Describes a command, such as a kernel or a copy, independently of the API that submitted it. */
#ifndef TPROF_GPU_COMMAND_H
#define TPROF_GPU_COMMAND_H
#include "common/format/devices.h"
#include "libtrace/adapter.h"

/* The commands on memory. */
enum device_operation {
    DEVICE_COPY_TO_DEVICE,
    DEVICE_COPY_TO_HOST,
    DEVICE_COPY_ON_DEVICE,
    DEVICE_COPY_ON_HOST,
    DEVICE_COPY_AT_CREATION,
    DEVICE_FILL,
    DEVICE_MAP,
    DEVICE_UNMAP,
    DEVICE_MIGRATE,
    DEVICE_OPERATIONS
};

#define DEVICE_UNKNOWN_BYTES UINT64_MAX

struct device_command {
    uint32_t region;
    bool is_kernel;
    union {
        struct device_work work;
        uint64_t bytes;
    };
};

struct device_command command_of_kernel(enum tprof_paradigm paradigm, const char *name,
                                        struct device_work work);
struct device_command command_on_memory(enum tprof_paradigm paradigm,
                                        enum device_operation operation, uint64_t bytes);

/* Writes a command on `location`, with the host's times. */
void command_record(const struct device_command *command, struct tprof_thread *location,
                    uint64_t start, uint64_t end);

#endif
