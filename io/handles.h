/* Records the life of a handle, from the call that opens its descriptor to the one that closes it.
 * In a child of vfork, which has its own descriptors but its parent's memory, these functions
 * change nothing. */
#ifndef TPROF_IO_HANDLES_H
#define TPROF_IO_HANDLES_H
#include "io/wrapper.h"

struct open_result {
    int fd;           /* negative if the call failed */
    int at;           /* the folder that a relative path starts at, or AT_FDCWD */
    const char *path; /* as the program gave it, or NULL */
    int flags;
    enum io_layer layer;
    uint32_t replaced; /* a handle that the same call has closed, or IO_NO_HANDLE */
};

/* Records a TIMED_CALL that has returned, unless what it opened is on no disk. */
void handle_opened(const struct io_call *call, struct open_result opening);

/* The same for a call that has made `fd` a duplicate of `original`, or failed. */
void handle_duplicated(const struct io_call *call, int original, int fd, int flags);

/* Forgets what `fd` stood for, and returns its handle or IO_NO_HANDLE. Call it before closing:
 * afterwards another thread may have the number already. */
uint32_t handle_take(int fd);
void handle_take_range(unsigned first, unsigned last);

/* A call that closes a descriptor. It is recorded if `thread` is not NULL. */
struct closing {
    struct io_call call;
    struct tprof_thread *thread;
    uint32_t handle;
};

/* These go before and after the real call. `fd` may be negative. */
struct closing closing_begin(struct io_call call, int fd);
void closing_end(const struct closing *closing);

#endif
