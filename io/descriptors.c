#include "io/descriptors.h"

#include "common/base/sys.h"
#include "common/base/text.h"
#include "io/paths.h"
#include "io/scratch.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#define PAGES (MAX_DESCRIPTORS / DESCRIPTORS_PER_PAGE)

struct descriptor first_descriptors[DESCRIPTORS_PER_PAGE];
static struct descriptor *_Atomic pages[PAGES] = {first_descriptors};
static _Atomic bool had_file;

struct descriptor *descriptor_find_high(int fd)
{
    unsigned page = (unsigned)fd / DESCRIPTORS_PER_PAGE;
    struct descriptor *descriptors = page < PAGES ? pages[page] : NULL;

    return descriptors != NULL ? &descriptors[fd % DESCRIPTORS_PER_PAGE] : NULL;
}

static struct descriptor *descriptor_make(int fd)
{
    unsigned page = (unsigned)fd / DESCRIPTORS_PER_PAGE;
    struct descriptor *none = NULL;

    if (page < PAGES && pages[page] == NULL)
        atomic_compare_exchange_strong(&pages[page], &none, tprof_alloc(sizeof first_descriptors));
    return descriptor_find(fd);
}

uint32_t descriptor_set(int fd, uint32_t state)
{
    struct descriptor *descriptor =
        state == DESCRIPTOR_UNKNOWN ? descriptor_find(fd) : descriptor_make(fd);

    if (descriptor == NULL)
        return DESCRIPTOR_UNKNOWN;
    STORE_RELAXED(descriptor->is_used, false);
    return atomic_exchange(&descriptor->state, state);
}

int descriptor_next(int fd, unsigned last)
{
    for (; fd >= 0 && fd < MAX_DESCRIPTORS && (unsigned)fd <= last; fd++) {
        if (descriptor_find(fd) == NULL)
            fd |= DESCRIPTORS_PER_PAGE - 1;
        else if (descriptor_state(fd) != DESCRIPTOR_UNKNOWN)
            return fd;
    }
    return -1;
}

bool descriptors_had_file(void)
{
    return had_file;
}

int descriptor_flags(int fd)
{
    int flags = (int)SYS(fcntl, fd, F_GETFL);

    return flags < 0 ? 0 : flags;
}

/* Asks the kernel for the file's name, which is the same whatever folder and links the program came
 * through. Returns its length, or 0. */
static size_t read_name(int fd, bool is_deleted, char name[SCRATCH_SIZE])
{
    static const char folder[] = "/proc/thread-self/fd/", deleted[] = " (deleted)";
    const long mark_length = sizeof deleted - 1;
    char link[sizeof folder + 10];
    char *start = &link[sizeof link - 1];
    long length;

    *start = '\0';
    do
        *--start = (char)('0' + fd % 10);
    while ((fd /= 10) > 0);
    start = memcpy(start - (sizeof folder - 1), folder, sizeof folder - 1);
    length = SYS(readlinkat, AT_FDCWD, start, name, SCRATCH_SIZE - 1);
    if (length <= 0)
        return 0;
    if (is_deleted && length > mark_length && starts_with(&name[length - mark_length], deleted))
        length -= mark_length;
    name[length] = '\0';
    return (size_t)length;
}

static uint32_t define_named(int fd, bool is_folder, const char *name, struct new_handle *handle)
{
    struct io_definition *definition = &handle->definition;

    if (is_kernel_path(name) || starts_with(name, "/memfd:") || tprof_thread() == NULL)
        return DESCRIPTOR_IGNORED;
    if (descriptor_make(fd) == NULL) {
        tprof_note(IO_UNRECORDED "on descriptors from %d on was not recorded.", fd);
        return DESCRIPTOR_IGNORED;
    }
    if (is_folder)
        return state_of_path(tprof_path_id(IO_NO_PATH, name));
    if (definition->is_inherited)
        definition->flags = (uint32_t)descriptor_flags(fd);
    definition->handle = tprof_new_handle();
    handle->like = tprof_define_handle(definition, name);
    STORE_RELAXED(had_file, true);
    return DESCRIPTOR_FIRST_HANDLE + definition->handle;
}

struct file_type {
    mode_t mode; /* 0 if the descriptor is not open */
    bool is_deleted;
};

/* This is not inlined, so that the status is off the stack before the recorder is called. */
NEVER_INLINE struct file_type type_of(int fd)
{
    struct stat status = {0};

    SYS(fstat, fd, &status);
    return (struct file_type){status.st_mode, status.st_nlink == 0};
}

static uint32_t examine(int fd, const char *path, struct new_handle *handle)
{
    struct file_type type = type_of(fd);
    uint32_t state;

    if (!S_ISREG(type.mode) && !S_ISDIR(type.mode))
        return type.mode != 0 ? DESCRIPTOR_IGNORED : DESCRIPTOR_UNKNOWN;

    char *name = scratch_take();
    size_t length = name != NULL ? read_name(fd, type.is_deleted, name) : 0;

    if (length > 0)
        path = name;
    else if (path == NULL)
        path = "(unnamed file)";
    state = define_named(fd, S_ISDIR(type.mode), path, handle);
    scratch_return(name);
    return state;
}

uint32_t descriptor_examine(int fd, const char *path, struct new_handle *handle)
{
    if (io_is_hidden())
        return DESCRIPTOR_UNKNOWN;
    /* The settings are not known until libc has set up the environment. */
    if (!tprof_collects(TPROF_COLLECT_IO))
        return environ != NULL ? DESCRIPTOR_IGNORED : DESCRIPTOR_UNKNOWN;
    if (tprof_is_paused() || tprof_in_vfork_child())
        return DESCRIPTOR_UNKNOWN;
    return examine(fd, path, handle);
}

uint32_t descriptor_define_inherited(int fd, enum io_layer layer)
{
    struct io_definition definition = {.original = IO_NO_HANDLE,
                                       .parent = IO_NO_HANDLE,
                                       .comm = IO_NO_COMM,
                                       .layer = layer,
                                       .is_inherited = true};
    uint32_t state = fd >= 0 ? descriptor_examine(fd, NULL, &(struct new_handle){definition, 0})
                             : DESCRIPTOR_UNKNOWN;
    uint32_t found = DESCRIPTOR_UNKNOWN;
    struct descriptor *descriptor = state != DESCRIPTOR_UNKNOWN ? descriptor_make(fd) : NULL;

    if (descriptor == NULL)
        return DESCRIPTOR_UNKNOWN;
    /* If another thread was faster, its handle holds. */
    return atomic_compare_exchange_strong(&descriptor->state, &found, state) ? state : found;
}
