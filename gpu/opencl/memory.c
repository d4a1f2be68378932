/* The handlers that create, map and unmap memory. */
#include "gpu/opencl/memory.h"

#include "gpu/opencl/commands.h"
#include "gpu/ranges.h"

/* Both sets hold sizes. Mappings may overlap, so each is stored under its first byte only. */
static struct ranges allocations = RANGES_EMPTY, mappings = RANGES_EMPTY;

uint64_t image_bytes(cl_mem image, const size_t *region)
{
    size_t pixel;

    if (runtime.clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof pixel, &pixel, NULL) != 0)
        return DEVICE_UNKNOWN_BYTES;
    return (uint64_t)pixel * region[0] * region[1] * region[2];
}

uint64_t objects_bytes(cl_uint count, const cl_mem *objects)
{
    uint64_t bytes = 0;

    for (cl_uint i = 0; i < count; i++) {
        size_t size;

        if (runtime.clGetMemObjectInfo(objects[i], CL_MEM_SIZE, sizeof size, &size, NULL) != 0)
            return DEVICE_UNKNOWN_BYTES;
        bytes += size;
    }
    return bytes;
}

uint64_t svm_bytes(cl_uint count, const void *const *starts, const size_t *sizes)
{
    uint64_t bytes = 0;

    for (cl_uint i = 0; i < count; i++) {
        size_t size =
            sizes != NULL && sizes[i] != 0 ? sizes[i] : ranges_get(&allocations, starts[i]);

        if (size == 0)
            return DEVICE_UNKNOWN_BYTES;
        bytes += size;
    }
    return bytes;
}

enum device_operation svm_direction(const void *target, const void *source)
{
    bool is_from_device = ranges_get(&allocations, source) != 0;

    if (ranges_get(&allocations, target) != 0)
        return is_from_device ? DEVICE_COPY_ON_DEVICE : DEVICE_COPY_TO_DEVICE;
    return is_from_device ? DEVICE_COPY_TO_HOST : DEVICE_COPY_ON_HOST;
}

static void *allocate_svm(cl_context context, cl_svm_mem_flags flags, size_t size,
                          cl_uint alignment)
{
    void *start = runtime.clSVMAlloc(context, flags, size, alignment);

    if (start != NULL)
        ranges_put(&allocations, start, size, size);
    return start;
}

static void free_svm(cl_context context, void *start)
{
    ranges_take(&allocations, start);
    runtime.clSVMFree(context, start);
}

static cl_int enqueue_free_svm(cl_command_queue queue, cl_uint count, void *starts[],
                               void (*callback)(cl_command_queue, cl_uint, void *[], void *),
                               void *data, EVENT_PARAMETERS)
{
    for (cl_uint i = 0; starts != NULL && i < count; i++)
        ranges_take(&allocations, starts[i]);
    return runtime.clEnqueueSVMFree(queue, count, starts, callback, data, wait_count, wait_list,
                                    event);
}

/* Records the copy that CL_MEM_COPY_HOST_PTR asks for. The runtime makes it when it sees fit, with
 * no command, so only its size is known. */
static cl_mem created(cl_mem object, cl_mem_flags flags)
{
    if (object != NULL && (flags & CL_MEM_COPY_HOST_PTR) && calling_thread != NULL) {
        struct device_command copy = command_on_memory(
            TPROF_PARADIGM_OPENCL, DEVICE_COPY_AT_CREATION, objects_bytes(1, &object));
        uint64_t now = tprof_now();

        command_record(&copy, calling_thread, now, now);
    }
    return object;
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *error)
{
    return created(runtime.clCreateBuffer(context, flags, size, host, error), flags);
}

static cl_mem create_buffer_with_list(cl_context context, const cl_mem_properties *list,
                                      cl_mem_flags flags, size_t size, void *host, cl_int *error)
{
    return created(runtime.clCreateBufferWithProperties(context, list, flags, size, host, error),
                   flags);
}

static cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *shape, void *host, cl_int *error)
{
    return created(runtime.clCreateImage(context, flags, format, shape, host, error), flags);
}

static cl_mem create_image_with_list(cl_context context, const cl_mem_properties *list,
                                     cl_mem_flags flags, const cl_image_format *format,
                                     const cl_image_desc *shape, void *host, cl_int *error)
{
    return created(
        runtime.clCreateImageWithProperties(context, list, flags, format, shape, host, error),
        flags);
}

static cl_mem create_image_2d(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                              size_t width, size_t height, size_t row, void *host, cl_int *error)
{
    return created(runtime.clCreateImage2D(context, flags, format, width, height, row, host, error),
                   flags);
}

static cl_mem create_image_3d(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                              size_t width, size_t height, size_t depth, size_t row, size_t slice,
                              void *host, cl_int *error)
{
    return created(runtime.clCreateImage3D(context, flags, format, width, height, depth, row, slice,
                                           host, error),
                   flags);
}

static void submit_map(struct submission *submission, const void *start, uint64_t bytes)
{
    ranges_put(&mappings, start, 1, bytes);
    submit_transfer(submission, DEVICE_MAP, bytes);
}

static void submit_unmap(struct submission *submission, const void *start)
{
    submit_transfer(submission, DEVICE_UNMAP,
                    ranges_take(&mappings, start) ?: DEVICE_UNKNOWN_BYTES);
}

static void *map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                        size_t offset, size_t size, EVENT_PARAMETERS, cl_int *error)
{
    struct submission submission = submission_begin(queue, blocks, event);
    void *start = runtime.clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, size,
                                             EVENT_ARGUMENTS(submission), error);

    if (submission_end(&submission, start != NULL ? CL_SUCCESS : CL_MAP_FAILURE))
        submit_map(&submission, start, size);
    return start;
}

static void *map_image(cl_command_queue queue, cl_mem image, cl_bool blocks, cl_map_flags flags,
                       const size_t *origin, const size_t *region, size_t *row, size_t *slice,
                       EVENT_PARAMETERS, cl_int *error)
{
    struct submission submission = submission_begin(queue, blocks, event);
    void *start = runtime.clEnqueueMapImage(queue, image, blocks, flags, origin, region, row, slice,
                                            EVENT_ARGUMENTS(submission), error);

    if (submission_end(&submission, start != NULL ? CL_SUCCESS : CL_MAP_FAILURE))
        submit_map(&submission, start, image_bytes(image, region));
    return start;
}

static cl_int map_svm(cl_command_queue queue, cl_bool blocks, cl_map_flags flags, void *start,
                      size_t size, EVENT_PARAMETERS)
{
    struct submission submission = submission_begin(queue, blocks, event);
    cl_int error =
        runtime.clEnqueueSVMMap(queue, blocks, flags, start, size, EVENT_ARGUMENTS(submission));

    if (submission_end(&submission, error))
        submit_map(&submission, start, size);
    return error;
}

static cl_int unmap(cl_command_queue queue, cl_mem object, void *start, EVENT_PARAMETERS)
{
    struct submission submission = submission_begin(queue, false, event);
    cl_int error =
        runtime.clEnqueueUnmapMemObject(queue, object, start, EVENT_ARGUMENTS(submission));

    if (submission_end(&submission, error))
        submit_unmap(&submission, start);
    return error;
}

static cl_int unmap_svm(cl_command_queue queue, void *start, EVENT_PARAMETERS)
{
    struct submission submission = submission_begin(queue, false, event);
    cl_int error = runtime.clEnqueueSVMUnmap(queue, start, EVENT_ARGUMENTS(submission));

    if (submission_end(&submission, error))
        submit_unmap(&submission, start);
    return error;
}

void handle_memory(cl_icd_dispatch *handlers)
{
    handlers->clSVMAlloc = allocate_svm;
    handlers->clSVMFree = free_svm;
    handlers->clEnqueueSVMFree = enqueue_free_svm;
    handlers->clCreateBuffer = create_buffer;
    handlers->clCreateBufferWithProperties = create_buffer_with_list;
    handlers->clCreateImage = create_image;
    handlers->clCreateImageWithProperties = create_image_with_list;
    handlers->clCreateImage2D = create_image_2d;
    handlers->clCreateImage3D = create_image_3d;
    handlers->clEnqueueMapBuffer = map_buffer;
    handlers->clEnqueueMapImage = map_image;
    handlers->clEnqueueSVMMap = map_svm;
    handlers->clEnqueueUnmapMemObject = unmap;
    handlers->clEnqueueSVMUnmap = unmap_svm;
}
