/* Prints the microseconds that one launch of a kernel takes.
 * usage: launches COUNT BATCH ROUNDS [profile]
 * The kernel loops ROUNDS times, and the program waits after each BATCH. With "profile" it reads
 * each kernel's times itself, as a program that is instrumented by hand would. */
#include "../../test/gpu/programs/device.h"

#include <time.h>

static double now_us(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static void run_batch(cl_command_queue queue, int batch, cl_uint rounds, cl_event *events)
{
    for (int i = 0; i < batch; i++)
        run_spin(queue, 1, rounds, events != NULL ? &events[i] : NULL);
    OK(clFinish(queue));
    for (int i = 0; events != NULL && i < batch; i++) {
        time_of(events[i], CL_PROFILING_COMMAND_START);
        time_of(events[i], CL_PROFILING_COMMAND_END);
        OK(clReleaseEvent(events[i]));
    }
}

int main(int argc, char **argv)
{
    if (argc < 4)
        return 2;

    int count = atoi(argv[1]), batch = atoi(argv[2]), rounds = atoi(argv[3]);
    cl_event *events = argc > 4 ? calloc(batch, sizeof(cl_event)) : NULL;

    open_device();
    build_kernels();

    cl_command_queue queue = new_queue(events != NULL ? CL_QUEUE_PROFILING_ENABLE : 0);

    run_batch(queue, 1, 1, events);

    double start = now_us();

    for (int done = 0; done < count; done += batch)
        run_batch(queue, batch, rounds, events);
    printf("%f\n", (now_us() - start) / count);
    free(events);
    return 0;
}
