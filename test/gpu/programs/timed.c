/* Prints as JSON what the device says about its own commands, which have gaps and overlap. */
#include "device.h"

#define KERNELS 6

static unsigned host[BUFFER_BYTES / sizeof(unsigned)];
static cl_event events[KERNELS + 1];

static cl_ulong start_of(int command)
{
    return time_of(events[command], CL_PROFILING_COMMAND_START);
}

static cl_ulong end_of(int command)
{
    return time_of(events[command], CL_PROFILING_COMMAND_END);
}

/* Returns the time from `from` until the next command starts, or 0 if one is running or none
 * follows. */
static cl_ulong gap_after(cl_ulong from)
{
    cl_ulong gap = 0;

    for (int i = 0; i <= KERNELS; i++) {
        if (start_of(i) <= from && from < end_of(i))
            return 0;
        if (start_of(i) > from && (gap == 0 || start_of(i) - from < gap))
            gap = start_of(i) - from;
    }
    return gap;
}

int main(void)
{
    cl_ulong kernels = 0, idle = 0;

    open_device();
    build_kernels();

    cl_command_queue queues[2] = {new_queue(CL_QUEUE_PROFILING_ENABLE),
                                  new_queue(CL_QUEUE_PROFILING_ENABLE)};

    for (int i = 0; i < KERNELS; i += 2) {
        run_spin(queues[0], 1, 10000000, &events[i]);
        run_spin(queues[1], 1, 20000000, &events[i + 1]);
        OK(clWaitForEvents(2, &events[i]));
        usleep(30000);
    }
    OK(clEnqueueReadBuffer(queues[0], buffer, CL_TRUE, 0, BUFFER_BYTES, host, 0, NULL,
                           &events[KERNELS]));
    for (int i = 0; i < KERNELS; i++) {
        kernels += end_of(i) - start_of(i);
        idle += gap_after(end_of(i));
    }
    printf("{\"kernels\": %.9f, \"read\": %.9f, \"idle\": %.9f, \"span\": %.9f}\n",
           (double)kernels / 1e9, (double)(end_of(KERNELS) - start_of(KERNELS)) / 1e9,
           (double)idle / 1e9,
           (double)(end_of(KERNELS) - (start_of(0) < start_of(1) ? start_of(0) : start_of(1))) /
               1e9);
    return 0;
}
