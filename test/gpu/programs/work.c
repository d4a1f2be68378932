/* Submits every kind of command, with neither profiling nor events. */
#include "device.h"

static unsigned host[BUFFER_BYTES / sizeof(unsigned)];
static const size_t origin[3], block[3] = {16, 8, 1};

static void use_buffers(cl_command_queue queue)
{
    cl_mem other = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 3000, host, NULL);

    OK(clEnqueueWriteBufferRect(queue, other, CL_FALSE, origin, origin, block, 0, 0, 0, 0, host,
                                NO_EVENTS));
    OK(clEnqueueReadBufferRect(queue, other, CL_TRUE, origin, origin, block, 0, 0, 0, 0, host,
                               NO_EVENTS));
    OK(clEnqueueCopyBuffer(queue, buffer, other, 0, 0, 1000, NO_EVENTS));
    OK(clEnqueueCopyBufferRect(queue, buffer, other, origin, origin, block, 0, 0, 0, 0, NO_EVENTS));
    OK(clEnqueueMigrateMemObjects(queue, 1, &other, 0, NO_EVENTS));
    fill(queue, 700, NULL, NULL);

    void *mapped = clEnqueueMapBuffer(queue, other, CL_TRUE, CL_MAP_READ, 0, 900, NO_EVENTS, NULL);

    OK(clEnqueueUnmapMemObject(queue, other, mapped, NO_EVENTS));
}

/* Each command moves one block of the image, which has 512 bytes. */
static void use_images(cl_command_queue queue)
{
    cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, 16, 8};
    cl_mem image = clCreateImage(context, 0, &format, &shape, NULL, NULL);
    cl_mem other = clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &shape, host, NULL);
    size_t row;

    OK(clEnqueueWriteImage(queue, image, CL_TRUE, origin, block, 0, 0, host, NO_EVENTS));
    OK(clEnqueueReadImage(queue, image, CL_TRUE, origin, block, 0, 0, host, NO_EVENTS));
    OK(clEnqueueCopyImage(queue, image, other, origin, origin, block, NO_EVENTS));
    OK(clEnqueueCopyImageToBuffer(queue, image, buffer, origin, block, 0, NO_EVENTS));
    OK(clEnqueueCopyBufferToImage(queue, buffer, image, 0, origin, block, NO_EVENTS));
    OK(clEnqueueFillImage(queue, image, (cl_uint[4]){0}, origin, block, NO_EVENTS));

    void *mapped = clEnqueueMapImage(queue, image, CL_TRUE, CL_MAP_READ, origin, block, &row, NULL,
                                     NO_EVENTS, NULL);

    OK(clEnqueueUnmapMemObject(queue, image, mapped, NO_EVENTS));
}

static void use_shared_memory(cl_command_queue queue)
{
    char *shared = clSVMAlloc(context, CL_MEM_READ_WRITE, 4096, 0);

    OK(clEnqueueSVMMemcpy(queue, CL_TRUE, shared + 8, host, 10, NO_EVENTS));
    OK(clEnqueueSVMMemcpy(queue, CL_TRUE, host, shared + 8, 20, NO_EVENTS));
    OK(clEnqueueSVMMemcpy(queue, CL_TRUE, shared + 100, shared, 30, NO_EVENTS));
    OK(clEnqueueSVMMemFill(queue, shared, "", 1, 40, NO_EVENTS));
    OK(clFinish(queue));
    clSVMFree(context, shared);
}

int main(void)
{
    open_device();
    build_kernels();

    cl_command_queue queue = new_queue(0);

    OK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, BUFFER_BYTES, host, NO_EVENTS));
    for (int i = 0; i < 5; i++)
        OK(clEnqueueNDRangeKernel(queue, grid, 2, NULL, (size_t[]){64, 32}, (size_t[]){8, 4},
                                  NO_EVENTS));
    run_spin(queue, 4, 10000000, NULL);
    run_spin(queue, 2, 10, NULL);
    OK(clEnqueueTask(queue, spin, NO_EVENTS));
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 65536, host, NO_EVENTS));
    printf("%u %u\n", host[0], host[100]);
    use_buffers(queue);
    OK(clFinish(queue));
    OK(clReleaseCommandQueue(queue));
    queue = new_queue(0);
    use_images(queue);
    use_shared_memory(queue);
    OK(clReleaseCommandQueue(queue));
    return 3;
}
