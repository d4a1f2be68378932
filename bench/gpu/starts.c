/* Prints when each of 1,000 commands began, in nanoseconds of CLOCK_MONOTONIC. It relies on PoCL's
 * clock being CLOCK_MONOTONIC_RAW, which tprof does not know. */
#include "../../test/gpu/programs/device.h"

#include <time.h>

static cl_ulong read_clock(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return (cl_ulong)now.tv_sec * 1000000000 + (cl_ulong)now.tv_nsec;
}

int main(void)
{
    open_device();

    cl_command_queue queue = new_queue(CL_QUEUE_PROFILING_ENABLE);

    for (int i = 0; i < 1000; i++) {
        cl_event event;

        fill(queue, 4096, NULL, &event);
        OK(clFinish(queue));

        cl_ulong start = time_of(event, CL_PROFILING_COMMAND_START);
        cl_ulong before = read_clock(CLOCK_MONOTONIC), raw = read_clock(CLOCK_MONOTONIC_RAW);

        printf("%lu\n", (before + read_clock(CLOCK_MONOTONIC)) / 2 - (raw - start));
        OK(clReleaseEvent(event));
    }
    return 0;
}
