/* Helpers for the OpenCL test programs. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define OK(error) check(error, __LINE__)
#define NO_EVENTS 0, NULL, NULL
#define BUFFER_BYTES (1 << 20)

static cl_device_id device;
static cl_context context;
static cl_mem buffer;
static cl_kernel spin, grid;

static inline void check(cl_int error, int line)
{
    if (error != CL_SUCCESS) {
        printf("line %d: error %d\n", line, error);
        exit(99);
    }
}

static inline void open_device(void)
{
    cl_platform_id platform;
    cl_int error;

    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    OK(error);
    buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, BUFFER_BYTES, NULL, &error);
    OK(error);
}

static inline void build_kernels(void)
{
    const char *source = "kernel void spin(global uint *data, uint rounds) {"
                         "    uint x = data[get_global_id(0)];"
                         "    for (uint i = 0; i < rounds; i++) x = x * x + i;"
                         "    data[get_global_id(0)] = x;"
                         "}"
                         "kernel void grid(global uint *data) {"
                         "    data[get_global_id(1) * 64 + get_global_id(0)] += 1;"
                         "}";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);

    OK(clBuildProgram(program, 1, &device, NULL, NULL, NULL));
    spin = clCreateKernel(program, "spin", NULL);
    grid = clCreateKernel(program, "grid", NULL);
    OK(clSetKernelArg(spin, 0, sizeof(cl_mem), &buffer));
    OK(clSetKernelArg(grid, 0, sizeof(cl_mem), &buffer));
}

static inline cl_command_queue new_queue(cl_command_queue_properties flags)
{
    cl_int error;
    cl_command_queue queue = clCreateCommandQueue(context, device, flags, &error);

    OK(error);
    return queue;
}

static inline void run_spin(cl_command_queue queue, size_t items, cl_uint rounds, cl_event *event)
{
    OK(clSetKernelArg(spin, 1, sizeof rounds, &rounds));
    OK(clEnqueueNDRangeKernel(queue, spin, 1, NULL, &items, &(size_t){1}, 0, NULL, event));
}

/* `wait` may be NULL. */
static inline void fill(cl_command_queue queue, size_t bytes, cl_event wait, cl_event *event)
{
    OK(clEnqueueFillBuffer(queue, buffer, "", 1, 0, bytes, wait != NULL, wait ? &wait : NULL,
                           event));
}

static inline cl_ulong time_of(cl_event event, cl_profiling_info name)
{
    cl_ulong time;

    OK(clGetEventProfilingInfo(event, name, sizeof time, &time, NULL));
    return time;
}
