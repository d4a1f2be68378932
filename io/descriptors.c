#include "io/descriptors.h"

#include "common/base/sys.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* This many pages are enough for Linux's default limit on descriptors, fs.nr_open. */
#define PAGES 1024

struct descriptor first_descriptors[DESCRIPTORS_PER_PAGE];
static struct descriptor *_Atomic pages[PAGES] = {first_descriptors};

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

    return descriptor != NULL ? atomic_exchange(&descriptor->state, state) : DESCRIPTOR_UNKNOWN;
}

int descriptor_next(int fd)
{
    for (; fd >= 0 && fd < PAGES * DESCRIPTORS_PER_PAGE; fd++) {
        if (descriptor_find(fd) == NULL)
            fd |= DESCRIPTORS_PER_PAGE - 1;
        else if (descriptor_state(fd) != DESCRIPTOR_UNKNOWN)
            return fd;
    }
    return -1;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

bool is_kernel_path(const char *path)
{
    return starts_with(path, "/proc/") || starts_with(path, "/sys/") || starts_with(path, "/dev/");
}

int descriptor_flags(int fd)
{
    int flags = (int)SYS(fcntl, fd, F_GETFL);

    return flags < 0 ? 0 : flags;
}

/* Asks the kernel for the file's name, which is the same whatever folder and links the program came
 * through. */
static bool read_name(int fd, const struct stat *status, char name[PATH_MAX])
{
    static const char folder[] = "/proc/thread-self/fd/", deleted[] = " (deleted)";
    const ssize_t mark_length = sizeof deleted - 1;
    char link[sizeof folder + 10];
    char *start = &link[sizeof link - 1];
    ssize_t length;

    *start = '\0';
    do
        *--start = (char)('0' + fd % 10);
    while ((fd /= 10) > 0);
    start = memcpy(start - (sizeof folder - 1), folder, sizeof folder - 1);
    length = readlink(start, name, PATH_MAX - 1);
    if (length <= 0)
        return false;
    name[length] = '\0';
    if (status->st_nlink == 0 && length > mark_length &&
        strcmp(&name[length - mark_length], deleted) == 0)
        name[length - mark_length] = '\0';
    return true;
}

/* This is not inlined, so that only a regular file costs a page of stack for its name. */
__attribute__((noinline)) static uint32_t
examine_file(int fd, const struct stat *status, const char *path, struct io_definition *definition)
{
    char name[PATH_MAX];

    if (read_name(fd, status, name))
        path = name;
    else if (path == NULL)
        path = "(unnamed file)";
    if (is_kernel_path(path) || starts_with(path, "/memfd:") || tprof_thread() == NULL)
        return DESCRIPTOR_IGNORED;
    if (descriptor_make(fd) == NULL) {
        tprof_note("File I/O on descriptors from %d on was not recorded.", fd);
        return DESCRIPTOR_IGNORED;
    }
    definition->handle = tprof_new_id(TPROF_ID_IO_HANDLE);
    tprof_define(IO_DEFINE_HANDLE, definition, sizeof *definition, path, strlen(path) + 1);
    return DESCRIPTOR_FIRST_HANDLE + definition->handle;
}

static bool is_hidden(void)
{
    if (!tprof_hold())
        return true;
    tprof_release();
    return false;
}

uint32_t descriptor_examine(int fd, const char *path, struct io_definition definition)
{
    int saved_errno = errno;
    uint32_t state = DESCRIPTOR_UNKNOWN;
    struct stat status;

    if (is_hidden())
        return DESCRIPTOR_UNKNOWN;
    /* The settings are not known until libc has set up the environment. */
    if (!tprof_collects(TPROF_COLLECT_IO))
        return environ != NULL ? DESCRIPTOR_IGNORED : DESCRIPTOR_UNKNOWN;
    if (tprof_is_paused() || tprof_in_vfork_child())
        return DESCRIPTOR_UNKNOWN;
    if (fstat(fd, &status) == 0) {
        if (!S_ISREG(status.st_mode))
            return DESCRIPTOR_IGNORED;
        if (definition.is_inherited)
            definition.flags = (uint32_t)descriptor_flags(fd);
        state = examine_file(fd, &status, path, &definition);
    }
    errno = saved_errno;
    return state;
}

uint32_t descriptor_define_inherited(int fd, enum io_layer layer)
{
    struct io_definition definition = {.original = IO_NO_HANDLE,
                                       .parent = IO_NO_HANDLE,
                                       .comm = IO_NO_COMM,
                                       .layer = layer,
                                       .is_inherited = true};
    uint32_t state = fd >= 0 ? descriptor_examine(fd, NULL, definition) : DESCRIPTOR_UNKNOWN;
    uint32_t found = DESCRIPTOR_UNKNOWN;
    struct descriptor *descriptor = state != DESCRIPTOR_UNKNOWN ? descriptor_make(fd) : NULL;

    if (descriptor == NULL)
        return IO_NO_HANDLE;
    /* If another thread was faster, its handle holds. */
    return handle_of_state(
        atomic_compare_exchange_strong(&descriptor->state, &found, state) ? state : found);
}
