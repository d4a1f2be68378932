#include "io/path_call.h"

#include "common/base/sys.h"
#include "io/descriptors.h"
#include "io/early_calls.h"
#include "io/paths.h"
#include "io/scratch.h"
#include "io/site.h"

/* The kernel is asked each time, because the C library and raw system calls change the folder past
 * all wrappers. That reaches no file system. */
static uint32_t state_of_current_folder(void)
{
    char *folder = scratch_take();
    bool is_named = folder != NULL && SYS(getcwd, folder, SCRATCH_SIZE) > 0;
    uint32_t state = state_of_path(IO_NO_PATH);

    if (is_named)
        state = is_kernel_path(folder) ? DESCRIPTOR_IGNORED
                                       : state_of_path(tprof_path_id(IO_NO_PATH, folder));
    scratch_return(folder);
    return state;
}

static uint32_t state_of_subject(int at, const char *path)
{
    uint32_t start;

    if (path != NULL && *path == '/')
        return state_of_path(tprof_path_id(IO_NO_PATH, path));
    start = at == AT_FDCWD ? state_of_current_folder() : descriptor_learn(at, IO_POSIX);
    if (path == NULL || *path == '\0' || !is_on_disk(start))
        return start;
    return state_of_path(tprof_path_id(path_of_state(start), path));
}

/* The call's end is taken first, so that the time of naming its path is not counted for it. A call
 * of a vfork child counts for its parent, which waits for it meanwhile. */
void path_call_record(const struct io_call *call, int at, const char *path, int error)
{
    uint64_t end = tprof_now();
    bool is_at_descriptor;

    if (error == EFAULT || (path != NULL && is_kernel_path(path)) || io_is_hidden() ||
        site_is_mpi_library(call->site) || !tprof_collects(TPROF_COLLECT_IO) || tprof_is_paused())
        return;
    is_at_descriptor = at != AT_FDCWD && (path == NULL || *path != '/');
    if (is_at_descriptor ? !is_on_disk(descriptor_learn(at, IO_POSIX))
                         : path != NULL && early_call_hold_back(call, path, error, end))
        return;
    if (tprof_thread() != NULL)
        metadata_record(&(struct io_call){call->function, site_in_program(call->site), call->start},
                        state_of_subject(at, path), error, end);
}
