/* A table of what each file descriptor stands for. A descriptor of a disk file has a handle, which
 * is the id of that open file in the spool. One of a folder has the id of its path. Any other
 * is ignored. Nothing here changes errno or is a cancellation point. */
#ifndef TPROF_IO_DESCRIPTORS_H
#define TPROF_IO_DESCRIPTORS_H
#include "common/base/compiler.h"
#include "io/wrapper.h"

enum descriptor_state {
    DESCRIPTOR_UNKNOWN,
    DESCRIPTOR_IGNORED,
    DESCRIPTOR_FIRST_HANDLE,       /* a disk file's state is this plus its handle */
    DESCRIPTOR_NAMELESS = 1 << 30, /* on a disk, but its path is not known */
    DESCRIPTOR_FIRST_PATH,         /* a folder's state is this plus the id of its path */
};

struct descriptor {
    _Atomic uint32_t state;
    _Atomic bool is_used;                /* data was seen to move through it */
    struct stdio_stream *_Atomic stream; /* see streams.h; once made, it stays with this number */
};

#define DESCRIPTORS_PER_PAGE 1024
/* This many are enough for Linux's default limit on descriptors, fs.nr_open. */
#define MAX_DESCRIPTORS (1024 * DESCRIPTORS_PER_PAGE)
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
    return state >= DESCRIPTOR_FIRST_HANDLE && state < DESCRIPTOR_NAMELESS
               ? state - DESCRIPTOR_FIRST_HANDLE
               : IO_NO_HANDLE;
}

static inline uint32_t path_of_state(uint32_t state)
{
    return state >= DESCRIPTOR_FIRST_PATH ? state - DESCRIPTOR_FIRST_PATH : IO_NO_PATH;
}

static inline uint32_t state_of_path(uint32_t path)
{
    return path != IO_NO_PATH ? DESCRIPTOR_FIRST_PATH + path : DESCRIPTOR_NAMELESS;
}

static inline bool is_on_disk(uint32_t state)
{
    return state >= DESCRIPTOR_FIRST_HANDLE;
}

/* `fd` must have a handle. Threads that share it do not write to its entry again. */
static inline void descriptor_note_use(int fd)
{
    struct descriptor *descriptor = descriptor_find(fd);

    if (!LOAD_RELAXED(descriptor->is_used))
        STORE_RELAXED(descriptor->is_used, true);
}

/* Sets the state of `fd`, and returns the state that it had before. */
uint32_t descriptor_set(int fd, uint32_t state);

/* Returns the lowest descriptor from `fd` to `last` whose state is known, or -1 if there is none.
 */
int descriptor_next(int fd, unsigned last);

uint32_t descriptor_define_inherited(int fd, enum io_layer layer);

/* Returns the state of `fd`. A descriptor that was not seen being opened is examined on first use,
 * and a disk file is then defined as an inherited one of `layer`. */
static inline uint32_t descriptor_learn(int fd, enum io_layer layer)
{
    uint32_t state = descriptor_state(fd);

    return state != DESCRIPTOR_UNKNOWN ? state : descriptor_define_inherited(fd, layer);
}

/* Returns the handle of a disk file, and else IO_NO_HANDLE. */
static inline uint32_t descriptor_handle(int fd, enum io_layer layer)
{
    return handle_of_state(descriptor_learn(fd, layer));
}

struct new_handle {
    struct io_definition definition;
    uint32_t like; /* for its IO_OPEN */
};

/* Examines `fd` and returns the state that it should have. For a disk file it completes `handle`,
 * and defines it with the file's real name. Where /proc is absent, the name is `path`, which may be
 * NULL. */
uint32_t descriptor_examine(int fd, const char *path, struct new_handle *handle);

/* Whether the process has ever had a handle. */
bool descriptors_had_file(void);

/* The status flags of `fd`, as open takes them. */
int descriptor_flags(int fd);

#endif
