/* This program is not linked with OpenCL. It runs the plugin that its argument names, or else opens
 * the library itself. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>

#pragma weak clGetPlatformIDs
#define CALL(name) ((__typeof__(name) *)dlsym(library, #name))

static int use_library(void)
{
    void *library = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
    cl_platform_id platform;
    cl_device_id device;

    if (CALL(clGetPlatformIDs)(1, &platform, NULL) != CL_SUCCESS) {
        puts("no platform");
        return 0;
    }
    CALL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);

    cl_context context = CALL(clCreateContext)(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = CALL(clCreateCommandQueue)(context, device, 0, NULL);
    cl_mem buffer = CALL(clCreateBuffer)(context, 0, 1234, NULL, NULL);
    char bytes[1234] = {0};

    CALL(clEnqueueWriteBuffer)(queue, buffer, CL_TRUE, 0, sizeof bytes, bytes, 0, NULL, NULL);
    return dlclose(library);
}

int main(int argc, char **argv)
{
    printf("OpenCL is there: %d %d\n", clGetPlatformIDs != NULL,
           dlsym(dlopen(NULL, RTLD_NOW), "clGetPlatformIDs") != NULL);
    if (argc == 1)
        return use_library();
    return ((int (*)(int, char **))dlsym(dlopen(argv[1], RTLD_NOW | RTLD_LOCAL), "main"))(argc,
                                                                                          argv);
}
