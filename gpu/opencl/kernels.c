/* The handlers of the commands that run kernels. */
#include "gpu/opencl/commands.h"

#include <stdlib.h>

static const struct device_work ONE_ITEM = {{1}, {1}};

/* The name is asked for each time, since the runtime may reuse a handle for another kernel. */
static void submit_named(struct submission *submission, cl_kernel kernel, struct device_work work)
{
    char short_name[256], *name = short_name;
    size_t size = 0;

    runtime.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, 0, NULL, &size);
    if (size > sizeof short_name)
        name = malloc(size);

    bool is_named = name != NULL && size > 1 &&
                    runtime.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, size, name, NULL) == 0;

    submit_kernel(submission, is_named ? name : "unnamed kernel", work);
    if (name != short_name)
        free(name);
}

static cl_int run_range(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                        const size_t *offset, const size_t *global, const size_t *local,
                        EVENT_PARAMETERS)
{
    struct submission submission = submission_begin(queue, false, event);
    cl_int error = runtime.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                                  EVENT_ARGUMENTS(submission));
    struct device_work work = {0};
    bool is_empty = global == NULL;

    if (!submission_end(&submission, error))
        return error;
    for (cl_uint i = 0; !is_empty && i < dimensions && i < DEVICE_DIMENSIONS; i++) {
        work.global[i] = global[i];
        work.local[i] = local != NULL ? local[i] : 0;
        is_empty = global[i] == 0;
    }
    submit_named(&submission, kernel, is_empty ? (struct device_work){0} : work);
    return error;
}

static cl_int run_task(cl_command_queue queue, cl_kernel kernel, EVENT_PARAMETERS)
{
    struct submission submission = submission_begin(queue, false, event);
    cl_int error = runtime.clEnqueueTask(queue, kernel, EVENT_ARGUMENTS(submission));

    if (submission_end(&submission, error))
        submit_named(&submission, kernel, ONE_ITEM);
    return error;
}

static cl_int run_native(cl_command_queue queue, void (*function)(void *), void *arguments,
                         size_t size, cl_uint count, const cl_mem *objects, const void **places,
                         EVENT_PARAMETERS)
{
    struct submission submission = submission_begin(queue, false, event);
    cl_int error = runtime.clEnqueueNativeKernel(queue, function, arguments, size, count, objects,
                                                 places, EVENT_ARGUMENTS(submission));

    if (submission_end(&submission, error))
        submit_kernel(&submission, "native kernel", ONE_ITEM);
    return error;
}

void handle_kernels(cl_icd_dispatch *handlers)
{
    handlers->clEnqueueNDRangeKernel = run_range;
    handlers->clEnqueueTask = run_task;
    handlers->clEnqueueNativeKernel = run_native;
}
