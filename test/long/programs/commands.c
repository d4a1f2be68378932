/* commands MODE STEPS [kill]: each step runs two kernels, writes 100 bytes and reads 50.
 *
 * one: all on one queue
 * two: the kernels run on a second queue, beside the transfers
 * new: each step has a new queue
 *
 * The mode `sizes` only runs one kernel, with a new work size at each step. */
#include "../../gpu/programs/device.h"

#include <signal.h>

static void take_step(cl_command_queue kernels, cl_command_queue copies, size_t items)
{
    static char data[100];
    cl_mem other = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof data, data, NULL);

    run_spin(kernels, items, 20000 / items, NULL);
    OK(clEnqueueNDRangeKernel(kernels, grid, 2, NULL, (size_t[]){64, 2}, (size_t[]){8, 1},
                              NO_EVENTS));
    OK(clEnqueueWriteBuffer(copies, other, CL_FALSE, 0, 100, data, NO_EVENTS));
    OK(clEnqueueReadBuffer(copies, other, CL_TRUE, 0, 50, data, NO_EVENTS));
    OK(clFinish(kernels));
    OK(clReleaseMemObject(other));
}

int main(int count, char **arguments)
{
    open_device();
    build_kernels();

    cl_command_queue first = new_queue(0), second = new_queue(0);

    for (int step = 0; step < atoi(arguments[2]); step++) {
        if (strcmp(arguments[1], "sizes") == 0)
            run_spin(first, 1 + step, 0, NULL);
        else
            take_step(first, strcmp(arguments[1], "two") == 0 ? second : first, 1 + step % 3);
        if (strcmp(arguments[1], "new") == 0) {
            OK(clReleaseCommandQueue(first));
            first = new_queue(0);
        }
    }
    OK(clFinish(first));
    if (count > 3)
        raise(SIGKILL);
    return 0;
}
