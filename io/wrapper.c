#include "io/wrapper.h"

#include "common/base/compiler.h"
#include "common/base/next_function.h"
#include "io/site.h"

#include <errno.h>

extern HIDDEN struct io_function *const __start_io_functions[];
extern HIDDEN struct io_function *const __stop_io_functions[];

void *io_resolve(struct io_function *function)
{
    int saved_errno = errno;
    void *real = next_function(function->symbol, NULL);

    STORE_RELAXED(function->real, real);
    errno = saved_errno;
    return real;
}

/* All functions are looked up at the start, because dlsym would do harm later. It takes the
 * loader's lock, which a signal handler or a forked child must not, and it frees the message of
 * dlerror that the program may be about to print. */
__attribute__((constructor)) static void resolve_all(void)
{
    for (struct io_function *const *each = __start_io_functions; each < __stop_io_functions; each++)
        io_real(*each);
}

uint32_t io_region(struct io_function *function)
{
    uint32_t region = LOAD_RELAXED(function->region);

    if (region == TPROF_NO_REGION) {
        region = tprof_region(function->name, TPROF_PARADIGM_NONE, function->role);
        STORE_RELAXED(function->region, region);
    }
    return region;
}

/* Inside MPI, the MPI call is the one that is open. */
void io_pending_begin(const struct io_call *call)
{
    if (tprof_has_events() && tprof_mpi_context == TPROF_OUTSIDE_MPI && !io_is_hidden() &&
        tprof_collects(TPROF_COLLECT_IO))
        tprof_pending_begin(io_region(call->function), call->start);
}

bool io_is_hidden(void)
{
    if (!tprof_hold())
        return true;
    tprof_release();
    return false;
}

struct tprof_thread *io_enter(const struct io_call *call)
{
    if (LOAD_RELAXED(call->function->region) == TPROF_NO_REGION && tprof_thread() == NULL)
        return NULL;
    return tprof_call_begin(io_region(call->function), site_in_program(call->site));
}

struct tprof_thread *io_enter_batch(const struct io_call *call, uint64_t calls)
{
    struct tprof_thread *thread = tprof_is_paused() ? NULL : tprof_thread();

    if (thread != NULL) {
        tprof_stamp_at(thread, call->start);
        tprof_enter_from(thread, io_region(call->function), calls, call->site);
    }
    return thread;
}

struct tprof_thread *io_enter_late(const struct io_call *call)
{
    return io_enter_batch(
        &(struct io_call){call->function, site_in_program(call->site), call->start}, 1);
}

void io_leave(struct tprof_thread *thread, const struct io_call *call)
{
    tprof_call_end(thread, LOAD_RELAXED(call->function->region));
}

static uint32_t maker(void)
{
    return tprof_mpi_context != TPROF_OUTSIDE_MPI ? IO_BY_MPI : 0;
}

void io_record_transfer(struct tprof_thread *thread, uint32_t handle, enum io_mode mode,
                        uint64_t asked, uint64_t moved)
{
    struct io_transfer transfer = {handle, mode | maker(), asked, moved};

    tprof_record(thread, IO_TRANSFER, &transfer, sizeof transfer);
    if (moved != IO_FAILED)
        tprof_moved_file_bytes(moved);
}

void io_record_seek(struct tprof_thread *thread, uint32_t handle, int64_t offset, int whence,
                    int64_t result)
{
    uint32_t origin = (uint32_t)whence < IO_BY_MPI ? (uint32_t)whence : IO_BY_MPI - 1;
    struct io_seek seek = {handle, origin | maker(), offset, io_bytes(result)};

    tprof_record(thread, IO_SEEK, &seek, sizeof seek);
}
