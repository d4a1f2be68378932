/* The handlers of the commands that copy and fill buffers and images. */
#include "common/base/compiler.h"
#include "gpu/opencl/commands.h"
#include "gpu/opencl/memory.h"

/* The handler of clEnqueue`name`. Its own parameters come after the queue and before the events. */
#define HANDLER(name, parameters, arguments, is_blocking, operation, bytes)                        \
    static cl_int on_##name(cl_command_queue queue, UNPARENTHESIZE parameters, EVENT_PARAMETERS)   \
    {                                                                                              \
        struct submission submission = submission_begin(queue, is_blocking, event);                \
        cl_int error =                                                                             \
            runtime.clEnqueue##name(queue, UNPARENTHESIZE arguments, EVENT_ARGUMENTS(submission)); \
                                                                                                   \
        if (submission_end(&submission, error))                                                    \
            submit_transfer(&submission, operation, bytes);                                        \
        return error;                                                                              \
    }

#define BLOCK const size_t *from, const size_t *to, const size_t *region
#define PITCHES size_t row, size_t slice, size_t other_row, size_t other_slice

static uint64_t block_bytes(const size_t *region)
{
    return (uint64_t)region[0] * region[1] * region[2];
}

HANDLER(ReadBuffer, (cl_mem buffer, cl_bool blocks, size_t offset, size_t size, void *host),
        (buffer, blocks, offset, size, host), blocks, DEVICE_COPY_TO_HOST, size)
HANDLER(WriteBuffer, (cl_mem buffer, cl_bool blocks, size_t offset, size_t size, const void *host),
        (buffer, blocks, offset, size, host), blocks, DEVICE_COPY_TO_DEVICE, size)
HANDLER(CopyBuffer, (cl_mem source, cl_mem target, size_t from, size_t to, size_t size),
        (source, target, from, to, size), false, DEVICE_COPY_ON_DEVICE, size)
HANDLER(FillBuffer, (cl_mem buffer, const void *pattern, size_t length, size_t offset, size_t size),
        (buffer, pattern, length, offset, size), false, DEVICE_FILL, size)

HANDLER(ReadBufferRect, (cl_mem buffer, cl_bool blocks, BLOCK, PITCHES, void *host),
        (buffer, blocks, from, to, region, row, slice, other_row, other_slice, host), blocks,
        DEVICE_COPY_TO_HOST, block_bytes(region))
HANDLER(WriteBufferRect, (cl_mem buffer, cl_bool blocks, BLOCK, PITCHES, const void *host),
        (buffer, blocks, from, to, region, row, slice, other_row, other_slice, host), blocks,
        DEVICE_COPY_TO_DEVICE, block_bytes(region))
HANDLER(CopyBufferRect, (cl_mem source, cl_mem target, BLOCK, PITCHES),
        (source, target, from, to, region, row, slice, other_row, other_slice), false,
        DEVICE_COPY_ON_DEVICE, block_bytes(region))

HANDLER(ReadImage,
        (cl_mem image, cl_bool blocks, const size_t *origin, const size_t *region, size_t row,
         size_t slice, void *host),
        (image, blocks, origin, region, row, slice, host), blocks, DEVICE_COPY_TO_HOST,
        image_bytes(image, region))
HANDLER(WriteImage,
        (cl_mem image, cl_bool blocks, const size_t *origin, const size_t *region, size_t row,
         size_t slice, const void *host),
        (image, blocks, origin, region, row, slice, host), blocks, DEVICE_COPY_TO_DEVICE,
        image_bytes(image, region))
HANDLER(CopyImage, (cl_mem source, cl_mem target, BLOCK), (source, target, from, to, region), false,
        DEVICE_COPY_ON_DEVICE, image_bytes(source, region))
HANDLER(CopyImageToBuffer,
        (cl_mem image, cl_mem buffer, const size_t *origin, const size_t *region, size_t offset),
        (image, buffer, origin, region, offset), false, DEVICE_COPY_ON_DEVICE,
        image_bytes(image, region))
HANDLER(CopyBufferToImage,
        (cl_mem buffer, cl_mem image, size_t offset, const size_t *origin, const size_t *region),
        (buffer, image, offset, origin, region), false, DEVICE_COPY_ON_DEVICE,
        image_bytes(image, region))
HANDLER(FillImage, (cl_mem image, const void *colour, const size_t *origin, const size_t *region),
        (image, colour, origin, region), false, DEVICE_FILL, image_bytes(image, region))

HANDLER(MigrateMemObjects, (cl_uint count, const cl_mem *objects, cl_mem_migration_flags flags),
        (count, objects, flags), false, DEVICE_MIGRATE, objects_bytes(count, objects))

HANDLER(SVMMemcpy, (cl_bool blocks, void *target, const void *source, size_t size),
        (blocks, target, source, size), blocks, svm_direction(target, source), size)
HANDLER(SVMMemFill, (void *start, const void *pattern, size_t length, size_t size),
        (start, pattern, length, size), false, DEVICE_FILL, size)
HANDLER(SVMMigrateMem,
        (cl_uint count, const void **starts, const size_t *sizes, cl_mem_migration_flags flags),
        (count, starts, sizes, flags), false, DEVICE_MIGRATE, svm_bytes(count, starts, sizes))

void handle_transfers(cl_icd_dispatch *handlers)
{
    handlers->clEnqueueReadBuffer = on_ReadBuffer;
    handlers->clEnqueueWriteBuffer = on_WriteBuffer;
    handlers->clEnqueueCopyBuffer = on_CopyBuffer;
    handlers->clEnqueueFillBuffer = on_FillBuffer;
    handlers->clEnqueueReadBufferRect = on_ReadBufferRect;
    handlers->clEnqueueWriteBufferRect = on_WriteBufferRect;
    handlers->clEnqueueCopyBufferRect = on_CopyBufferRect;
    handlers->clEnqueueReadImage = on_ReadImage;
    handlers->clEnqueueWriteImage = on_WriteImage;
    handlers->clEnqueueCopyImage = on_CopyImage;
    handlers->clEnqueueCopyImageToBuffer = on_CopyImageToBuffer;
    handlers->clEnqueueCopyBufferToImage = on_CopyBufferToImage;
    handlers->clEnqueueFillImage = on_FillImage;
    handlers->clEnqueueMigrateMemObjects = on_MigrateMemObjects;
    handlers->clEnqueueSVMMemcpy = on_SVMMemcpy;
    handlers->clEnqueueSVMMemFill = on_SVMMemFill;
    handlers->clEnqueueSVMMigrateMem = on_SVMMigrateMem;
}
