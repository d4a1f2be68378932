/* Names in the result the ways to a device that the adapter does not see. */
#include "common/base/text.h"
#include "gpu/opencl/opencl.h"

#include <link.h>
#include <string.h>
#include <unistd.h>

/* A command that an extension's function submits does not pass through the loader. */
static void *note_extension(const char *name, void *function)
{
    if (function != NULL && starts_with(name, "clEnqueue"))
        tprof_note("The program looked up %s. The commands of OpenCL extensions were not recorded, "
                   "so the device may have been less idle than it seems.",
                   name);
    return function;
}

static void *get_extension(const char *name)
{
    return note_extension(name, runtime.clGetExtensionFunctionAddress(name));
}

static void *get_platform_extension(cl_platform_id platform, const char *name)
{
    return note_extension(name, runtime.clGetExtensionFunctionAddressForPlatform(platform, name));
}

void handle_extensions(cl_icd_dispatch *handlers)
{
    handlers->clGetExtensionFunctionAddress = get_extension;
    handlers->clGetExtensionFunctionAddressForPlatform = get_platform_extension;
}

static int note_library(struct dl_phdr_info *library, size_t size, void *unused)
{
    static const char *const other_apis[] = {"libcuda.so", "libamdhip64.so", "libze_loader.so"};

    (void)size, (void)unused;
    for (size_t i = 0; i < sizeof other_apis / sizeof *other_apis; i++)
        if (strstr(library->dlpi_name, other_apis[i]) != NULL)
            tprof_note("The program loaded %s. Work on a device through CUDA, HIP or Level Zero "
                       "was not recorded.",
                       other_apis[i]);
    if (strstr(library->dlpi_name, "libOpenCL.so") != NULL && runtime.clGetPlatformIDs == NULL)
        tprof_note("The program loaded OpenCL, but no call was seen. A loader without layers hides "
                   "the calls of a program that finds the functions with dlsym.");
    return 0;
}

static pid_t first_process;

__attribute__((constructor)) static void note_process(void)
{
    first_process = getpid();
}

__attribute__((destructor)) static void note_libraries(void)
{
    /* In a forked child, the list of modules may be locked by a thread that no longer exists. */
    if (getpid() == first_process && tprof_collects(TPROF_COLLECT_GPU))
        dl_iterate_phdr(note_library, NULL);
}
