/* Records a call that moves no data, such as stat or flock, with the path or the descriptor that it
 * was made on. Nothing here changes errno. */
#ifndef TPROF_IO_METADATA_CALL_H
#define TPROF_IO_METADATA_CALL_H
#include "io/wrapper.h"

#include <errno.h>

/* The error of a call that has just returned `result`, and is negative when it fails. */
static inline int error_of(long result)
{
    return result < 0 ? errno : 0;
}

/* A call on a path is recorded once it has returned, because only then is it known that the path
 * can be read. `call` is a TIMED_CALL, and `error` is 0 or its errno. A relative `path` starts at
 * the descriptor `at`, which may be AT_FDCWD. If `path` is empty or NULL, the call was made on `at`
 * itself. Returns whether the call was recorded. */
bool metadata_on_path(const struct io_call *call, int at, const char *path, int error);

/* A call on a descriptor is entered before it runs, so that a run that hangs in a lock shows it.
 * `state` is the descriptor's. Returns NULL unless that is a file or folder on a disk. */
struct tprof_thread *metadata_begin(const struct io_call *call, uint32_t state);
/* `thread` may be NULL. */
void metadata_end(struct tprof_thread *thread, const struct io_call *call, int error);

/* Records a TIMED_CALL that has returned, and was made on a descriptor with that state. */
bool metadata_on_state(const struct io_call *call, uint32_t state, int error);

/* A wrapper of a call on a path. `error` may depend on `result`. */
#define ON_PATH_WITH(type, symbol, name, parameters, arguments, at, path, error)                   \
    WRAPPER(type, symbol, name, FILE_IO_METADATA, parameters)                                      \
    {                                                                                              \
        struct io_call call = TIMED_CALL(symbol);                                                  \
        __typeof__(type) result = CALL_REAL(symbol, arguments);                                    \
                                                                                                   \
        metadata_on_path(&call, at, path, error);                                                  \
        return result;                                                                             \
    }

/* A wrapper of a call on a descriptor. `error` may depend on `result`. */
#define ON_DESCRIPTOR_WITH(type, symbol, name, parameters, arguments, fd, error)                   \
    WRAPPER(type, symbol, name, FILE_IO_METADATA, parameters)                                      \
    {                                                                                              \
        struct io_call call = THIS_CALL(symbol);                                                   \
        struct tprof_thread *thread = metadata_begin(&call, descriptor_learn(fd, IO_POSIX));       \
        __typeof__(type) result = CALL_REAL(symbol, arguments);                                    \
                                                                                                   \
        metadata_end(thread, &call, error);                                                        \
        return result;                                                                             \
    }

/* The same for calls that are negative when they fail. Their parameters must have the names `path`
 * and `at`, or `fd`. */
#define ON_PATH(type, symbol, name, parameters, arguments)                                         \
    ON_PATH_WITH(type, symbol, name, parameters, arguments, AT_FDCWD, path, error_of(result))
#define ON_PATH_AT(type, symbol, name, parameters, arguments)                                      \
    ON_PATH_WITH(type, symbol, name, parameters, arguments, at, path, error_of(result))
#define ON_DESCRIPTOR(type, symbol, name, parameters, arguments)                                   \
    ON_DESCRIPTOR_WITH(type, symbol, name, parameters, arguments, fd, error_of(result))

#endif
