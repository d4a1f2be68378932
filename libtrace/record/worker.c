/* Keeping a worker: a process that a kept one has started, and that does file I/O for it. It has no
 * hooks and makes no MPI call, so it would otherwise be taken for a helper. */
#include "libtrace/record/worker.h"

#include "common/base/sys.h"
#include "common/format/io.h"
#include "common/format/layout.h"
#include "libtrace/record/own_stack.h"
#include "libtrace/record/process_files.h"
#include "libtrace/record/recorder.h"
#include "libtrace/record/result_paths.h"
#include "libtrace/record/run_notes.h"

/* A program may run thousands of small commands, which should not each get a row. */
#define LEAST_BYTES_AFTER_EXEC ((uint64_t)1 << 20)
#define MAX_GENERATIONS 16

static bool is_fork_of_kept;
static uint64_t moved_bytes;

void worker_start_after_fork(bool has_kept_ancestor)
{
    is_fork_of_kept = has_kept_ancestor;
    moved_bytes = 0;
}

/* Looks at each program that the process has run. */
static bool is_kept(const struct spool_identity *process)
{
    char token[IDENTITY_TOKEN_SIZE], name[sizeof recorder.process_folder + sizeof SPOOL_HEADER];
    struct spool_process header = {0};

    identity_token(process, token);
    for (unsigned image = 0; !header.is_kept; image++) {
        const char *file = PRINT_INTO(name, "%s.%u/" SPOOL_HEADER, token, image);
        int fd = sys_open(result_entry_path(SPOOL_PROCESSES, file), O_RDONLY);

        if (fd < 0)
            return false;
        SYS(read, fd, &header, sizeof header);
        SYS(close, fd);
    }
    return true;
}

static bool has_kept_ancestor(void)
{
    struct spool_identity ancestor = recorder.header->identity;

    for (int i = 0; i < MAX_GENERATIONS && ancestor.parent_pid > 0; i++) {
        identity_of_other(ancestor.parent_pid, &ancestor);
        if (is_kept(&ancestor))
            return true;
    }
    return false;
}

static void keep_if_worker(void *unused)
{
    (void)unused;
    if (is_fork_of_kept || has_kept_ancestor())
        process_keep(SPOOL_KEPT_FOR_IO);
}

void tprof_moved_file_bytes(uint64_t bytes)
{
    if (LIKELY(LOAD(LOAD(recorder.header)->is_kept)))
        return;

    uint64_t least = is_fork_of_kept ? 1 : LEAST_BYTES_AFTER_EXEC;
    uint64_t before = __atomic_fetch_add(&moved_bytes, bytes, __ATOMIC_RELAXED);

    if (before < least && before + bytes >= least)
        call_locked(keep_if_worker, NULL);
}

void worker_note_if_left_out(void)
{
    if (!recorder.header->is_kept && moved_bytes > 0 && has_kept_ancestor())
        run_note((struct run_note){
            PROPERTY_NOTE, IO_UNRECORDED "of ", recorder.program_name,
            " is left out: the program started it, but it moved less than 1 MiB", false});
}
