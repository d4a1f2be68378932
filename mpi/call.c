#include "mpi/call.h"

#include "common/base/compiler.h"
#include "mpi/callback.h"
#include "mpi/site.h"
#include "mpi/standing.h"

#include <string.h>

/* What is known of each MPI function once it has been called. */
static struct {
    uint32_t region;
    enum tprof_mpi_context context; /* TPROF_OUTSIDE_MPI until the function is first called */
    enum call_manner manner;
} functions[FUNCTIONS];

enum {
    MAX_SUSPENDED = 4
};

static TPROF_THREAD_LOCAL struct {
    struct open_call outermost;
    bool was_idle; /* of the last call that ended */
    /* The calls that are running a callback, from the outside in, and the innermost callback. */
    uint32_t depth;
    struct open_call suspended[MAX_SUSPENDED];
    word callback;
} calls;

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
    __atomic_store_n(&functions[function].manner, manner_of(name), __ATOMIC_RELAXED);
    __atomic_store_n(&functions[function].context, context, __ATOMIC_RELEASE);
    return context;
}

/* Whether a call from `caller` is nested in `open`. It need not be, since an error handler may have
 * left that call by longjmp. Its frame is then no longer above `caller`, or its return address has
 * been overwritten. */
static bool is_within(const struct open_call *open, struct caller caller)
{
    return caller.stack_pointer < open->caller.stack_pointer &&
           (!open->had_address_on_stack || has_address_on_stack(open->caller));
}

static void abandon(const struct open_call *open)
{
    struct tprof_thread *thread = tprof_thread();

    if (thread != NULL)
        tprof_call_end(thread, open->region);
    tprof_mpi_context = TPROF_OUTSIDE_MPI;
    tprof_mpi_file = NULL;
}

/* For a call that is made while others are open. Ends those that a longjmp has left. */
NEVER_INLINE bool is_made_by_program(struct caller caller)
{
    if (tprof_mpi_context != TPROF_OUTSIDE_MPI) {
        if (is_within(&calls.outermost, caller))
            return false;
        abandon(&calls.outermost);
    }
    while (calls.depth > 0 && !is_within(&calls.suspended[calls.depth - 1], caller))
        abandon(&calls.suspended[--calls.depth]);
    return true;
}

void call_suspend(struct suspension *suspension, word callback)
{
    *suspension = (struct suspension){tprof_mpi_context, calls.depth, calls.outermost,
                                      tprof_mpi_file, calls.callback};
    calls.callback = callback;
    if (tprof_mpi_context == TPROF_OUTSIDE_MPI)
        return;
    /* Deeper calls are not listed. If a longjmp leaves one, it ends with the call around it. */
    if (calls.depth < MAX_SUSPENDED)
        calls.suspended[calls.depth++] = calls.outermost;
    tprof_mpi_context = TPROF_OUTSIDE_MPI;
    tprof_mpi_file = NULL;
}

void call_resume(const struct suspension *suspension)
{
    /* A longjmp within the callback may have left a call that it made. */
    while (calls.depth > suspension->depth + 1)
        abandon(&calls.suspended[--calls.depth]);
    calls.depth = suspension->depth;
    calls.outermost = suspension->call;
    calls.callback = suspension->outer_callback;
    tprof_mpi_context = suspension->context;
    tprof_mpi_file = suspension->file;
}

void call_begin(struct mpi_call *call, enum function function)
{
    /* The fields are loaded one by one, because a single wide load would have to wait until the
     * stub's two stores have reached the cache. */
    struct caller caller = {
        __atomic_load_n(&tprof_mpi_caller.frame.address, __ATOMIC_RELAXED),
        __atomic_load_n(&tprof_mpi_caller.frame.stack_pointer, __ATOMIC_RELAXED)};

    call->thread = NULL;
    call->standing = NULL;
    call->function = function;
    call->is_outermost = call->has_returned = call->is_idle = call->is_in_collective = false;
    if (UNLIKELY(tprof_mpi_context != TPROF_OUTSIDE_MPI || calls.depth > 0) &&
        !is_made_by_program(caller))
        return;
    calls.outermost.caller = caller;
    calls.outermost.had_address_on_stack = has_address_on_stack(caller);

    const void *site = site_in_program(&calls.outermost.caller, function);
    if (site == NULL)
        return;
    /* A site is a return address, so one past the callback's start stands for that start. */
    if (UNLIKELY(calls.depth > 0) && is_in_relay((uintptr_t)site))
        site = (const void *)(calls.callback + 1);

    enum tprof_mpi_context context =
        __atomic_load_n(&functions[function].context, __ATOMIC_ACQUIRE);
    if (context == TPROF_OUTSIDE_MPI)
        context = define_region(function);
    call->is_outermost = true;
    call->site = site;
    call->region = calls.outermost.region = functions[function].region;
    tprof_mpi_context = context;
    if (call->region != TPROF_NO_REGION)
        call->thread = tprof_call_begin(call->region, site);
    /* A call in a callback leaves the thread standing in the call that runs the callback. */
    if (LIKELY(calls.depth == 0))
        standing_begin(call, __atomic_load_n(&functions[function].manner, __ATOMIC_RELAXED));
}

void call_end(struct mpi_call *call)
{
    if (!call->is_outermost)
        return;
    if (call->thread != NULL) {
        call_returned(call);
        standing_end(call);
        if (call->is_in_collective)
            call_record(call, SPOOL_MPI_COLLECTIVE_END, &call->volume, sizeof call->volume);
        if (call->is_idle)
            tprof_leave_folded(call->thread, call->region);
        else
            tprof_leave(call->thread, call->region);
    }
    call->is_outermost = false;
    calls.was_idle = call->is_idle;
    tprof_mpi_context = TPROF_OUTSIDE_MPI;
}

void call_read_clock(struct mpi_call *call)
{
    call->is_idle = calls.was_idle;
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
