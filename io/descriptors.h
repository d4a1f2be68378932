/* A table of what each file descriptor stands for. A descriptor of a disk file has a handle, which
 * is the id of that open file in the spool; any other is ignored. Nothing here takes a lock,
 * changes errno or is a cancellation point. */
#ifndef TPROF_IO_DESCRIPTORS_H
#define TPROF_IO_DESCRIPTORS_H
#include "common/base/compiler.h"
#include "io/wrapper.h"

enum descriptor_state {
    DESCRIPTOR_UNKNOWN,
    DESCRIPTOR_IGNORED,
    DESCRIPTOR_FIRST_HANDLE, /* a disk file's state is this plus its handle */
};

struct descriptor {
    _Atomic uint32_t state;
    struct stdio_stream *_Atomic stream; /* see streams.h; once made, it stays with this number */
};

#define DESCRIPTORS_PER_PAGE 1024
extern HIDDEN struct descriptor first_descriptors[DESCRIPTORS_PER_PAGE];

struct descriptor *descriptor_find_high(int fd);

/* Returns NULL if the table has no page for this number yet. */
static inline struct descriptor *descriptor_find(int fd)
{
    if (LIKELY((unsigned)fd < DESCRIPTORS_PER_PAGE))
        return &first_descriptors[fd];
    return descriptor_find_high(fd);
}

static inline uint32_t descriptor_state(int fd)
{
    struct descriptor *descriptor = descriptor_find(fd);

    return descriptor != NULL ? LOAD_RELAXED(descriptor->state) : DESCRIPTOR_UNKNOWN;
}

static inline uint32_t handle_of_state(uint32_t state)
{
    return state >= DESCRIPTOR_FIRST_HANDLE ? state - DESCRIPTOR_FIRST_HANDLE : IO_NO_HANDLE;
}

/* Sets the state of `fd`, and returns the state that it had before. */
uint32_t descriptor_set(int fd, uint32_t state);

/* Returns the lowest descriptor from `fd` on whose state is known, or -1 if there is none. */
int descriptor_next(int fd);

uint32_t descriptor_define_inherited(int fd, enum io_layer layer);

/* Returns the handle of a disk file, and else IO_NO_HANDLE. A descriptor that was not seen being
 * opened is examined on first use, and defined as an inherited one of `layer`. */
static inline uint32_t descriptor_handle(int fd, enum io_layer layer)
{
    uint32_t state = descriptor_state(fd);

    return state != DESCRIPTOR_UNKNOWN ? handle_of_state(state)
                                       : descriptor_define_inherited(fd, layer);
}

/* Examines `fd` and returns the state that it should have. For a disk file it stores `definition`
 * in the spool, with a new handle and the file's real name. Where /proc is absent, the name is
 * `path`, which may be NULL. */
uint32_t descriptor_examine(int fd, const char *path, struct io_definition definition);

/* Whether `path` lies in /proc, /sys or /dev. */
bool is_kernel_path(const char *path);

/* The status flags of `fd`, as open takes them. */
int descriptor_flags(int fd);

#endif
