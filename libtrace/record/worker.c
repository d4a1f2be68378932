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

void worker_start_after_fork(bool is_of_kept)
{
    is_fork_of_kept = is_of_kept;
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

static uint64_t least_bytes(void)
{
    return is_fork_of_kept ? 1 : LEAST_BYTES_AFTER_EXEC;
}

static void keep_if_worker(void *unused)
{
    (void)unused;
    if (is_fork_of_kept || has_kept_ancestor())
        process_keep(SPOOL_KEPT_FOR_IO);
}

/* A program may start its workers before it is kept itself, as one that forks before MPI_Init does.
 * So the question is asked again whenever the bytes pass a power of two, and at the end. */
void tprof_moved_file_bytes(uint64_t bytes)
{
    if (LIKELY(LOAD(LOAD(recorder.header)->is_kept)))
        return;

    uint64_t before = __atomic_fetch_add(&moved_bytes, bytes, __ATOMIC_RELAXED);
    uint64_t after = before + bytes;

    if (after >= least_bytes() && (before ^ after) > before)
        call_locked(keep_if_worker, NULL);
}

static void note_left_out(const char *why)
{
    run_note((struct run_note){PROPERTY_NOTE, IO_LEFT_OUT, recorder.program_name, why, false});
}

void worker_end(void)
{
    if (recorder.header->is_kept || moved_bytes == 0)
        return;

    bool is_large = moved_bytes >= least_bytes();

    if (!has_kept_ancestor()) {
        if (is_large)
            note_left_out(" is left out: the program did not start it, or it ended before the "
                          "program first used MPI, OpenMP or OpenCL.");
    } else if (is_large) {
        process_keep(SPOOL_KEPT_FOR_IO);
    } else {
        note_left_out(" is left out: the program started it, but it moved less than 1 MiB.");
    }
}
