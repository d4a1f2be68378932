#include "io/handles.h"
#include "io/descriptors.h"
#include "io/path_call.h"
#include "io/rings.h"
#include "io/site.h"
#include "io/streams.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

static bool is_mpi_file(const char *path)
{
    const char *colon;

    if (tprof_mpi_file == NULL || path == NULL)
        return false;
    colon = strchr(tprof_mpi_file->name, ':');
    return strcmp(path, tprof_mpi_file->name) == 0 ||
           (colon != NULL && strcmp(path, colon + 1) == 0);
}

static void leave_closed(struct tprof_thread *thread, const struct io_call *call, uint32_t handle)
{
    tprof_stamp(thread);
    if (handle != IO_NO_HANDLE)
        tprof_record(thread, IO_CLOSE, &(struct io_reference){handle}, sizeof(struct io_reference));
    tprof_leave(thread, io_region(call->function));
}

static void record_opening(struct tprof_thread *thread, const struct new_handle *opened)
{
    struct io_opening opening = {opened->definition.handle, opened->like};
    struct io_duplicate duplicate = {opening.handle, opened->definition.original};

    if (duplicate.original != IO_NO_HANDLE)
        tprof_record(thread, IO_DUPLICATE, &duplicate, sizeof duplicate);
    else
        tprof_record(thread, IO_OPEN, &opening, sizeof opening);
}

/* `opened` may be NULL. Returns false if it could not be recorded. */
static bool record_change(const struct io_call *call, uint32_t closed,
                          const struct new_handle *opened)
{
    struct tprof_thread *thread = io_enter_late(call);

    if (thread == NULL)
        return false;
    if (opened != NULL)
        record_opening(thread, opened);
    leave_closed(thread, call, closed);
    return true;
}

/* A handle becomes visible to other threads only after its opening is recorded. */
static void record_and_set_state(const struct io_call *call, int fd, uint32_t state,
                                 const struct new_handle *handle, uint32_t closed)
{
    const struct new_handle *opened = handle_of_state(state) != IO_NO_HANDLE ? handle : NULL;

    if ((opened != NULL || closed != IO_NO_HANDLE) && !record_change(call, closed, opened))
        state = DESCRIPTOR_UNKNOWN;
    if (state != DESCRIPTOR_UNKNOWN)
        descriptor_set(fd, state);
}

/* A failed open is recorded too, because searching for a file costs time. */
static void record_failure(const struct io_call *call, const struct open_result *opening)
{
    if (opening->replaced != IO_NO_HANDLE)
        record_change(call, opening->replaced, NULL);
    else if (opening->path != NULL)
        path_call_record(call, opening->at, opening->path, errno);
}

void handle_opened(const struct io_call *call, struct open_result opening)
{
    struct new_handle handle = {.definition = {.original = IO_NO_HANDLE,
                                               .parent = IO_NO_HANDLE,
                                               .comm = IO_NO_COMM,
                                               .flags = (uint32_t)opening.flags,
                                               .layer = opening.layer}};
    uint32_t state = DESCRIPTOR_IGNORED;

    if (opening.fd < 0) {
        record_failure(call, &opening);
        return;
    }
    if (tprof_in_vfork_child())
        return;
    handle_take(opening.fd); /* an earlier file may have been closed past the wrappers */
    if (is_mpi_file(opening.path))
        handle.definition.parent = tprof_mpi_file->handle;
    if (handle.definition.parent != IO_NO_HANDLE || !site_is_mpi_library(call->site))
        state = descriptor_examine(opening.fd, opening.path, &handle);
    if (path_of_state(state) != IO_NO_PATH && opening.replaced == IO_NO_HANDLE)
        metadata_record(&(struct io_call){call->function, site_in_program(call->site), call->start},
                        state, 0, tprof_now());
    record_and_set_state(call, opening.fd, state, &handle, opening.replaced);
}

static uint32_t define_duplicate(struct io_definition *definition)
{
    if (tprof_is_paused() || tprof_thread() == NULL)
        return DESCRIPTOR_UNKNOWN;
    definition->handle = tprof_new_handle();
    tprof_define_handle(definition, NULL);
    return DESCRIPTOR_FIRST_HANDLE + definition->handle;
}

void handle_duplicated(const struct io_call *call, int original, int fd, int flags)
{
    uint32_t state = descriptor_state(original);
    struct new_handle handle = {.definition = {.original = handle_of_state(state),
                                               .parent = IO_NO_HANDLE,
                                               .comm = IO_NO_COMM,
                                               .flags = (uint32_t)flags}};
    uint32_t closed;

    if (fd < 0 || fd == original || tprof_in_vfork_child())
        return;
    closed = handle_take(fd);
    if (handle_of_state(state) != IO_NO_HANDLE)
        state = define_duplicate(&handle.definition);
    record_and_set_state(call, fd, state, &handle, closed);
}

static uint32_t take_state(int fd)
{
    if (descriptor_state(fd) == DESCRIPTOR_UNKNOWN || tprof_in_vfork_child())
        return DESCRIPTOR_UNKNOWN;
    stream_release(fd);
    return descriptor_set(fd, DESCRIPTOR_UNKNOWN);
}

uint32_t handle_take(int fd)
{
    return handle_of_state(take_state(fd));
}

void handle_take_range(unsigned first, unsigned last)
{
    int fd = first <= INT_MAX ? descriptor_next((int)first, last) : -1;

    for (; fd >= 0; fd = descriptor_next(fd + 1, last))
        handle_take(fd);
}

struct closing closing_begin(struct io_call call, int fd)
{
    uint32_t state = take_state(fd), handle = handle_of_state(state);

    return (struct closing){
        call, handle != IO_NO_HANDLE ? io_enter(&call) : metadata_begin(&call, state), handle};
}

void closing_end(const struct closing *closing)
{
    if (closing->thread != NULL)
        leave_closed(closing->thread, &closing->call, closing->handle);
}

/* The parent's handles mean nothing in a child, which defines each file anew when it first uses
 * it. */
static void forget_parents_files(void)
{
    for (int fd = descriptor_next(0, INT_MAX); fd >= 0; fd = descriptor_next(fd + 1, INT_MAX)) {
        stream_discard(fd);
        if (descriptor_state(fd) != DESCRIPTOR_IGNORED)
            descriptor_set(fd, DESCRIPTOR_UNKNOWN);
    }
}

static void end_process(void)
{
    streams_record_batches();
    if (descriptors_had_file())
        rings_look();
}

__attribute__((constructor)) static void observe_process(void)
{
    static const struct tprof_observer observer = {.forked = forget_parents_files,
                                                   .before_exec = streams_record_batches,
                                                   .before_pause_change = streams_record_batches,
                                                   .process_end = end_process};

    tprof_observe(&observer);
}
