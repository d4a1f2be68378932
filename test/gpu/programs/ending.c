/* Ends in the way that its argument names, without ever waiting for the device. Five commands
 * have run by then, and two wait for an event that never comes. */
#include "device.h"

#include <sys/wait.h>

static _Atomic int has_run;

static void on_end(cl_event event, cl_int status, void *unused)
{
    (void)event;
    (void)status;
    (void)unused;
    has_run = 1;
}

int main(int argc, char **argv)
{
    const char *way = argc > 1 ? argv[1] : "";
    cl_event event;

    open_device();

    cl_command_queue queue = new_queue(0);
    cl_event gate = clCreateUserEvent(context, NULL), never = clCreateUserEvent(context, NULL);

    for (int i = 0; i < 5; i++)
        fill(queue, 100, gate, &event);
    OK(clSetEventCallback(event, CL_COMPLETE, on_end, NULL));
    for (int i = 0; i < 2; i++)
        fill(queue, 7, never, NULL);
    if (strcmp(way, "fork") == 0 && fork() == 0)
        exit(0);
    wait(NULL);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    while (!has_run)
        usleep(100);
    if (strcmp(way, "_exit") == 0)
        _exit(4);
    if (strcmp(way, "exec") == 0)
        execlp("sh", "sh", "-c", "exit 4", NULL);
    if (strcmp(way, "hang") == 0) {
        printf("%d\n", getpid());
        fflush(stdout);
        clFinish(queue);
    }
    return 4;
}
