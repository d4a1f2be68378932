/* The two ways in which the program's OpenCL calls reach the adapter.
 *
 * As a layer of the ICD loader, named in OPENCL_LAYERS, the adapter sees every call, however the
 * program found the function. For a loader that knows no layers it also exports OpenCL's functions.
 * Those have the loader's symbol versions and no default one, so only code that was linked with
 * libOpenCL binds to them: dlsym and weak references do not find an OpenCL that is not there. */
#include "common/base/module_path.h"
#include "gpu/opencl/opencl.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static cl_icd_dispatch loader;
/* The table to which the exported functions forward, once that is known. */
static const cl_icd_dispatch *forward_to;
static bool is_claimed;

/* Only the first loader to ask is recorded, in one of the two ways. */
static bool claim_runtime(void)
{
    return tprof_collects(TPROF_COLLECT_GPU) &&
           !__atomic_exchange_n(&is_claimed, true, __ATOMIC_ACQ_REL);
}

TPROF_EXPORT cl_int clGetLayerInfo(cl_layer_info name, size_t size, void *value,
                                   size_t *size_needed)
{
    cl_layer_api_version version = CL_LAYER_API_VERSION_100;

    if (name != CL_LAYER_API_VERSION || (value != NULL && size < sizeof version))
        return CL_INVALID_VALUE;
    if (value != NULL)
        memcpy(value, &version, sizeof version);
    if (size_needed != NULL)
        *size_needed = sizeof version;
    return CL_SUCCESS;
}

/* Commands are still polled after the program's last call, when it may have closed the library. */
static void keep_loaded(const void *function)
{
    Dl_info library;

    if (dladdr(function, &library) != 0)
        dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

TPROF_EXPORT cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch *target,
                                cl_uint *layer_entries, const cl_icd_dispatch **layer)
{
    cl_icd_dispatch known = {0};
    size_t size = entries * sizeof(void *) < sizeof known ? entries * sizeof(void *) : sizeof known;

    if (!claim_runtime()) {
        if (tprof_collects(TPROF_COLLECT_GPU))
            tprof_warn(
                "the program has two OpenCL libraries; calls to the second are not recorded");
        return CL_INVALID_OPERATION;
    }
    memcpy(&known, target, size);
    keep_loaded(known.clGetPlatformIDs);
    *layer = calls_begin(&known);
    *layer_entries = size / sizeof(void *);
    return CL_SUCCESS;
}

/* Opens the first loaded object that has OpenCL in its scope. RTLD_NEXT would miss a plugin's
 * libraries. */
static void *open_loader(void)
{
    char *path = malloc(PATH_MAX);
    void *scope = NULL;

    for (size_t i = 0; scope == NULL && path != NULL && module_path_at(i, path); i++) {
        scope = dlopen(*path != '\0' ? path : NULL, RTLD_LAZY | RTLD_NOLOAD);
        if (scope != NULL && dlsym(scope, "clGetPlatformIDs") == NULL) {
            dlclose(scope);
            scope = NULL;
        }
    }
    free(path);
    return scope != NULL ? scope : RTLD_NEXT;
}

static void find_loader(void)
{
    int saved = errno;
    void *scope = open_loader();

#define FUNCTION(version, type, name, parameters, arguments) loader.name = dlsym(scope, #name);
#include "gpu/opencl/functions.h"
#undef FUNCTION
    dlerror();
    errno = saved;
}

/* The loader reads its drivers and layers during its first call, whichever that is. */
static void start_loader(void)
{
    static uint32_t region;
    struct opencl_call call = call_begin(&region, "OpenCL start-up");
    cl_uint platforms;

    loader.clGetPlatformIDs(0, NULL, &platforms);
    call_end(&call);
}

static void choose_table(void)
{
    __atomic_store_n(&forward_to, claim_runtime() ? calls_begin(&loader) : &loader,
                     __ATOMIC_RELEASE);
}

static const cl_icd_dispatch *find_table(void)
{
    static TPROF_THREAD_LOCAL bool is_starting;
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    /* A driver may call OpenCL while it is being loaded. */
    if (is_starting)
        return &loader;
    is_starting = true;
    find_loader();
    if (tprof_collects(TPROF_COLLECT_GPU))
        start_loader();
    pthread_once(&once, choose_table);
    is_starting = false;
    return forward_to;
}

#define FUNCTION(version, type, name, parameters, arguments)                                       \
    TPROF_EXPORT type export_##name parameters                                                     \
    {                                                                                              \
        return (__atomic_load_n(&forward_to, __ATOMIC_ACQUIRE) ?: find_table())->name arguments;   \
    }                                                                                              \
    __asm__(".symver export_" #name ", " #name "@OPENCL_" version);
#include "gpu/opencl/functions.h"
#undef FUNCTION
