#include "gpu/command.h"

/* Readers know the operations by these names, which no kernel can have. */
static const char *const names[DEVICE_OPERATIONS] = {
    [DEVICE_COPY_TO_DEVICE] = "copy to device",
    [DEVICE_COPY_TO_HOST] = "copy to host",
    [DEVICE_COPY_ON_DEVICE] = "copy on device",
    [DEVICE_COPY_ON_HOST] = "copy on host",
    [DEVICE_COPY_AT_CREATION] = "copy at creation",
    [DEVICE_FILL] = "fill memory",
    [DEVICE_MAP] = "map memory",
    [DEVICE_UNMAP] = "unmap memory",
    [DEVICE_MIGRATE] = "migrate memory",
};

struct device_command command_of_kernel(enum tprof_paradigm paradigm, const char *name,
                                        struct device_work work)
{
    return (struct device_command){.region = tprof_region(name, paradigm, TPROF_ROLE_FUNCTION),
                                   .is_kernel = true,
                                   .work = work};
}

struct device_command command_on_memory(enum tprof_paradigm paradigm,
                                        enum device_operation operation, uint64_t bytes)
{
    return (struct device_command){
        .region = tprof_region(names[operation], paradigm, TPROF_ROLE_DATA_TRANSFER),
        .bytes = bytes};
}

void command_record(const struct device_command *command, struct tprof_thread *location,
                    uint64_t start, uint64_t end)
{
    if (command->region == TPROF_NO_REGION)
        return;
    tprof_stamp_at(location, start);
    if (command->is_kernel)
        tprof_record(location, DEVICE_WORK, &command->work, sizeof command->work);
    else if (command->bytes != DEVICE_UNKNOWN_BYTES)
        tprof_record(location, DEVICE_BYTES, &command->bytes, sizeof command->bytes);
    tprof_enter(location, command->region);
    tprof_stamp_at(location, end);
    tprof_leave(location, command->region);
}
