#include "io/metadata_call.h"

#include "common/base/sys.h"
#include "io/descriptors.h"
#include "io/paths.h"
#include "io/scratch.h"
#include "io/site.h"

static void record_subject(struct tprof_thread *thread, uint32_t state)
{
    struct io_subject subject = {handle_of_state(state), path_of_state(state)};

    tprof_record(thread, IO_SUBJECT, &subject, sizeof subject);
}

struct tprof_thread *metadata_begin(const struct io_call *call, uint32_t state)
{
    struct tprof_thread *thread = is_on_disk(state) ? io_enter(call) : NULL;

    if (thread != NULL)
        record_subject(thread, state);
    return thread;
}

static void record_error(struct tprof_thread *thread, uint64_t error)
{
    if (error != 0)
        tprof_record(thread, IO_ERROR, &error, sizeof error);
}

void metadata_end(struct tprof_thread *thread, const struct io_call *call, int error)
{
    if (thread != NULL) {
        record_error(thread, (uint64_t)error);
        io_leave(thread, call);
    }
}

/* The call is left at `end`, so that the time of naming its path is not taken for the call's. */
static bool record_call(const struct io_call *call, uint32_t state, int error, uint64_t end)
{
    struct tprof_thread *thread = is_on_disk(state) ? io_enter_late(call) : NULL;

    if (thread == NULL)
        return false;
    record_subject(thread, state);
    record_error(thread, (uint64_t)error);
    tprof_stamp_at(thread, end);
    tprof_leave(thread, io_region(call->function));
    return true;
}

bool metadata_on_state(const struct io_call *call, uint32_t state, int error)
{
    return record_call(call, state, error, tprof_now());
}

/* The kernel is asked each time, because the C library and raw system calls change the folder past
 * all wrappers. That reaches no file system. */
static uint32_t state_of_current_folder(void)
{
    char *folder = scratch_take();
    bool is_named = folder != NULL && SYS(getcwd, folder, SCRATCH_SIZE) > 0;
    uint32_t state = state_of_path(IO_NO_PATH);

    if (is_named)
        state = is_kernel_path(folder) ? DESCRIPTOR_IGNORED
                                       : state_of_path(path_id(IO_NO_PATH, folder));
    scratch_return(folder);
    return state;
}

static uint32_t state_of_subject(int at, const char *path)
{
    uint32_t start;

    if (path != NULL && *path == '/')
        return state_of_path(path_id(IO_NO_PATH, path));
    start = at == AT_FDCWD ? state_of_current_folder() : descriptor_learn(at, IO_POSIX);
    if (path == NULL || *path == '\0' || !is_on_disk(start))
        return start;
    return state_of_path(path_id(path_of_state(start), path));
}

/* A call of a vfork child counts for its parent, which waits for it meanwhile. */
bool metadata_on_path(const struct io_call *call, int at, const char *path, int error)
{
    uint64_t end = tprof_now();

    if (error == EFAULT || (path != NULL && is_kernel_path(path)) || io_is_hidden() ||
        site_is_mpi_library(call->site) || !tprof_collects(TPROF_COLLECT_IO) || tprof_is_paused())
        return false;
    /* A call that is on no disk must not give the thread a location. */
    if (at != AT_FDCWD && (path == NULL || *path != '/') &&
        !is_on_disk(descriptor_learn(at, IO_POSIX)))
        return false;
    return tprof_thread() != NULL && record_call(call, state_of_subject(at, path), error, end);
}
