/* Writes 1,234 bytes to the device. It is a program, or with -shared a plugin. */
#include "device.h"

int main(int argc, char **argv)
{
    /* Without this variable the loader behaves like one that knows no layers. */
    if (argc > 1 && strcmp(argv[argc - 1], "no-layers") == 0)
        unsetenv("OPENCL_LAYERS");
    open_device();
    OK(clEnqueueWriteBuffer(new_queue(0), buffer, CL_TRUE, 0, 1234, (char[1234]){0}, NO_EVENTS));
    return 0;
}
