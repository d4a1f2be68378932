#include "mpi/call.h"

#include "mpi/site.h"

#include <string.h>

/* What is known of each MPI function once it has been called. */
static struct {
    uint32_t region;
    enum tprof_mpi_context context; /* TPROF_OUTSIDE_MPI until the function is first called */
} functions[FUNCTIONS];

/* This thread's outermost MPI call. Between calls, only `was_idle` is used. */
static TPROF_THREAD_LOCAL struct {
    struct caller caller;
    bool had_address_on_stack;
    uint32_t region;
    bool was_idle;
} outermost;

/* Fills in the function's entry of `functions` on its first call, and returns its context. */
__attribute__((cold, noinline)) static enum tprof_mpi_context define_region(enum function function)
{
    const char *name = function_names[function];
    bool is_file = strncmp(name, "MPI_File_", strlen("MPI_File_")) == 0;
    enum tprof_mpi_context context = is_file ? TPROF_IN_MPI_FILE : TPROF_IN_MPI;
    uint32_t region = TPROF_NO_REGION;

    if (tprof_collects(TPROF_COLLECT_MPI))
        region = tprof_region(name, TPROF_PARADIGM_MPI, function_roles[function]);
    __atomic_store_n(&functions[function].region, region, __ATOMIC_RELAXED);
    __atomic_store_n(&functions[function].context, context, __ATOMIC_RELEASE);
    return context;
}

/* Whether a call is nested in the outermost one. It need not be, since an error handler may have
 * left that call by longjmp. Its frame is then no longer above `caller`, or its return address has
 * been overwritten. */
static bool is_within_outermost(struct caller caller)
{
    return caller.stack_pointer < outermost.caller.stack_pointer &&
           (!outermost.had_address_on_stack || has_address_on_stack(outermost.caller));
}

__attribute__((cold, noinline)) static void abandon_outermost(void)
{
    struct tprof_thread *thread = tprof_thread();

    if (thread != NULL)
        tprof_call_end(thread, outermost.region);
    tprof_mpi_context = TPROF_OUTSIDE_MPI;
}

void call_begin(struct mpi_call *call, enum function function)
{
    /* The fields are loaded one by one, because a single wide load would have to wait until the
     * stub's two stores have reached the cache. */
    struct caller caller = {__atomic_load_n(&tprof_mpi_caller.address, __ATOMIC_RELAXED),
                            __atomic_load_n(&tprof_mpi_caller.stack_pointer, __ATOMIC_RELAXED)};

    call->thread = NULL;
    call->function = function;
    call->is_outermost = call->has_returned = call->is_idle = call->is_in_collective = false;
    if (tprof_mpi_context != TPROF_OUTSIDE_MPI) {
        if (is_within_outermost(caller))
            return;
        abandon_outermost();
    }
    outermost.caller = caller;
    outermost.had_address_on_stack = has_address_on_stack(caller);

    const void *site = site_in_program(&outermost.caller, function);
    if (site == NULL)
        return;

    enum tprof_mpi_context context =
        __atomic_load_n(&functions[function].context, __ATOMIC_ACQUIRE);
    if (context == TPROF_OUTSIDE_MPI)
        context = define_region(function);
    call->is_outermost = true;
    call->region = outermost.region = functions[function].region;
    tprof_mpi_context = context;
    if (call->region != TPROF_NO_REGION)
        call->thread = tprof_call_begin(call->region, site);
}

void call_end(struct mpi_call *call)
{
    if (!call->is_outermost)
        return;
    if (call->thread != NULL) {
        call_returned(call);
        if (call->is_in_collective)
            call_record(call, SPOOL_MPI_COLLECTIVE_END, &call->volume, sizeof call->volume);
        if (call->is_idle)
            tprof_leave_folded(call->thread, call->region);
        else
            tprof_leave(call->thread, call->region);
    }
    call->is_outermost = false;
    outermost.was_idle = call->is_idle;
    tprof_mpi_context = TPROF_OUTSIDE_MPI;
}

void call_read_clock(struct mpi_call *call)
{
    call->is_idle = outermost.was_idle;
}

uint64_t bytes_of(MPI_Count count, MPI_Datatype type)
{
    MPI_Count size = 0;

    if (count <= 0 || type == MPI_DATATYPE_NULL)
        return 0;
    real.Type_size_x(type, &size);
    return size > 0 ? (uint64_t)count * size : 0;
}

uint64_t status_bytes_from_mpi(const MPI_Status *status)
{
    int count = 0;
    MPI_Count large = 0;

    real.Get_count(status, MPI_BYTE, &count);
    if (count >= 0)
        return count;
    real.Get_elements_x(status, MPI_BYTE, &large);
    return large > 0 ? large : 0;
}
