/* The wrappers of mmap and msync. The bytes that move through a mapping cannot be seen, so the call
 * that maps a file is recorded with its length, and the result says what is missing. */
#include "common/base/sys.h"
#include "io/descriptors.h"
#include "io/metadata_call.h"

#include <sys/mman.h>

static _Atomic bool has_shared_mapping;

static void record_mapping(const struct io_call *call, int fd, uint64_t size, int flags)
{
    struct tprof_thread *thread = io_enter_late(call);
    struct io_subject subject = {handle_of_state(descriptor_state(fd)), IO_NO_PATH};

    descriptor_note_use(fd);
    if (thread == NULL)
        return;
    tprof_record(thread, IO_SUBJECT, &subject, sizeof subject);
    tprof_record(thread, IO_MAPPED, &size, sizeof size);
    io_leave(thread, call);
    if ((flags & MAP_SHARED) != 0)
        STORE_RELAXED(has_shared_mapping, true);
    tprof_note(IO_UNRECORDED "through mmap was not recorded, only which files were mapped.");
}

/* Allocators map memory before any constructor has run and while they hold their locks, so for them
 * dlsym is not called. */
static void *map(struct io_call call, void *address, size_t size, int protection, int flags, int fd,
                 off64_t offset)
{
    void *(*real)(void *, size_t, int, int, int, off64_t) = LOAD_RELAXED(call.function->real);
    void *mapping;

    if (real == NULL)
        return (void *)syscall(SYS_mmap, address, size, (long)protection, (long)flags, (long)fd,
                               offset);
    if ((flags & MAP_ANONYMOUS) != 0 || descriptor_handle(fd, IO_POSIX) == IO_NO_HANDLE)
        return real(address, size, protection, flags, fd, offset);
    call.start = tprof_now();
    mapping = real(address, size, protection, flags, fd, offset);
    if (mapping != MAP_FAILED)
        record_mapping(&call, fd, size, flags);
    return mapping;
}

#define MAPS(symbol)                                                                               \
    WRAPPER(void *, symbol, mmap, FILE_IO_METADATA,                                                \
            (void *address, size_t size, int protection, int flags, int fd, off64_t offset))       \
    {                                                                                              \
        return map(THIS_CALL(symbol), address, size, protection, flags, fd, offset);               \
    }

MAPS(mmap)
MAPS(mmap64)

/* msync takes no descriptor, so it is recorded as a call without a file. Libraries use it without
 * MS_SYNC to test whether an address is mapped. */
WRAPPER(int, msync, msync, FILE_IO, (void *address, size_t size, int flags))
{
    struct io_call call = THIS_CALL(msync);
    bool writes_file = (flags & MS_SYNC) != 0 && LOAD_RELAXED(has_shared_mapping);
    struct tprof_thread *thread = writes_file ? io_enter(&call) : NULL;
    int result = REAL(msync)(address, size, flags);

    if (thread != NULL)
        io_leave(thread, &call);
    return result;
}
