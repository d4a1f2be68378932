/* Records each OpenCL call as a region. */
#include "gpu/opencl/opencl.h"

cl_icd_dispatch runtime;
TPROF_THREAD_LOCAL struct tprof_thread *calling_thread;

static cl_icd_dispatch handlers;

/* Calls inside MPI are not recorded: an MPI library may look for devices as it starts. */
struct opencl_call call_begin(uint32_t *region, const char *name)
{
    struct opencl_call call = {.outer = calling_thread,
                               .region = __atomic_load_n(region, __ATOMIC_RELAXED)};

    if (tprof_mpi_context == TPROF_OUTSIDE_MPI) {
        if (call.region == TPROF_NO_REGION) {
            call.region = tprof_region(name, TPROF_PARADIGM_OPENCL, TPROF_ROLE_WRAPPER);
            __atomic_store_n(region, call.region, __ATOMIC_RELAXED);
        }
        call.thread = tprof_call_begin(call.region, NULL);
    }
    calling_thread = call.thread;
    call.is_held = tprof_hold();
    return call;
}

static void stop_hiding(const struct opencl_call *call)
{
    calling_thread = call->outer;
    if (call->is_held)
        tprof_release();
}

void call_end(const struct opencl_call *call)
{
    stop_hiding(call);
    if (call->thread != NULL)
        tprof_call_end(call->thread, call->region);
}

#define FUNCTION(version, type, name, parameters, arguments)                                       \
    static type record_##name parameters                                                           \
    {                                                                                              \
        static uint32_t known;                                                                     \
        __attribute__((cleanup(call_end), unused)) struct opencl_call call =                       \
            call_begin(&known, #name);                                                             \
                                                                                                   \
        return handlers.name arguments;                                                            \
    }
#include "gpu/opencl/functions.h"
#undef FUNCTION

/* Programs spin on an event's status, so a run of these calls is folded into one record. */
static cl_int fold_event_info(cl_event event, cl_event_info name, size_t size, void *value,
                              size_t *size_needed)
{
    static uint32_t region;
    struct opencl_call call = call_begin(&region, "clGetEventInfo");
    cl_int error = handlers.clGetEventInfo(event, name, size, value, size_needed);

    stop_hiding(&call);
    if (call.thread != NULL) {
        tprof_stamp(call.thread);
        tprof_leave_folded(call.thread, call.region);
    }
    return error;
}

const cl_icd_dispatch *calls_begin(const cl_icd_dispatch *target)
{
    static cl_icd_dispatch recorded_calls;

    runtime = handlers = recorded_calls = *target;
    handle_queues(&handlers);
    handle_events(&handlers);
    handle_kernels(&handlers);
    handle_transfers(&handlers);
    handle_memory(&handlers);
    handle_extensions(&handlers);
#define FUNCTION(version, type, name, parameters, arguments)                                       \
    recorded_calls.name = target->name != NULL ? record_##name : NULL;
#include "gpu/opencl/functions.h"
#undef FUNCTION
    recorded_calls.clGetEventInfo = fold_event_info;
    return &recorded_calls;
}
