/* Submits commands that run in another order than they were submitted in, and commands from other
 * threads. */
#include "device.h"

#include <pthread.h>

#define THREADS 3
#define FILLS 1000

static cl_command_queue queue;
static _Atomic int has_called_back;

static void wait_by_polling(cl_event event)
{
    cl_int status;

    do
        OK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    while (status > CL_COMPLETE);
}

/* The two kernels can end only side by side: each waits for the other to begin. */
static _Atomic int arrived;

static void meet(void *unused)
{
    (void)unused;
    for (arrived++; arrived < 2;)
        usleep(1000);
}

static void overtake(void)
{
    cl_event gate = clCreateUserEvent(context, NULL), later;

    fill(queue, 1000000, gate, NULL);
    for (int i = 0; i < 2; i++)
        OK(clEnqueueNativeKernel(queue, meet, &i, sizeof i, 0, NULL, NULL, 0, NULL, &later));
    OK(clFlush(queue));
    wait_by_polling(later);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(queue));
}

static void submit_from_callback(cl_event event, cl_int status, void *other_queue)
{
    (void)event;
    (void)status;
    fill(other_queue, 20000, NULL, NULL);
    has_called_back = 1;
}

static void *submit_many(void *unused)
{
    for (int i = 0; i < FILLS; i++) {
        cl_event event;

        fill(queue, 1, NULL, &event);
        if (i % 100 == 0)
            OK(clWaitForEvents(1, &event));
        OK(clReleaseEvent(event));
    }
    return unused;
}

int main(void)
{
    pthread_t threads[THREADS];
    cl_event event;

    open_device();
    queue = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    overtake();

    cl_command_queue other = new_queue(0);
    cl_event gate = clCreateUserEvent(context, NULL);

    fill(queue, 300000, gate, &event);
    OK(clSetEventCallback(event, CL_COMPLETE, submit_from_callback, other));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    while (!has_called_back)
        usleep(1000);
    OK(clFinish(other));
    queue = other;
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, submit_many, NULL);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    OK(clFinish(queue));

    gate = clCreateUserEvent(context, NULL);
    fill(queue, 5, gate, &event);
    OK(clSetUserEventStatus(gate, -1));
    printf("%d\n", clWaitForEvents(1, &event));
    return 0;
}
