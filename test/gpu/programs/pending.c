/* Keeps a command pending on each of many queues, while it waits for another queue and asks for the
 * references of pending events. */
#include "device.h"

#define QUEUES 200

int main(void)
{
    cl_command_queue blocked[QUEUES], queue;
    cl_event gate, first;
    cl_uint before, after;

    open_device();
    gate = clCreateUserEvent(context, NULL);
    for (int i = 0; i < QUEUES; i++) {
        blocked[i] = new_queue(0);
        fill(blocked[i], 4, gate, i == 0 ? &first : NULL);
    }
    OK(clGetEventInfo(first, CL_EVENT_REFERENCE_COUNT, sizeof before, &before, NULL));
    queue = new_queue(0);
    for (int i = 0; i < 100; i++) {
        cl_event event;

        fill(queue, 4, NULL, &event);
        OK(clFinish(queue));
        OK(clReleaseEvent(event));
    }
    OK(clReleaseEvent(first));
    fill(blocked[0], 4, gate, &first);
    OK(clGetEventInfo(first, CL_EVENT_REFERENCE_COUNT, sizeof after, &after, NULL));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    for (int i = 0; i < QUEUES; i++)
        OK(clFinish(blocked[i]));
    printf("%u %u\n", before, after);
    return 0;
}
