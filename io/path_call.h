/* Records a metadata call that names a path. Nothing here changes errno. */
#ifndef TPROF_IO_PATH_CALL_H
#define TPROF_IO_PATH_CALL_H
#include "io/metadata_call.h"

/* A call on a path is recorded once it has returned, because only then is it known that the path
 * can be read. `call` is a TIMED_CALL, and `error` is 0 or its errno. A relative `path` starts at
 * the descriptor `at`, which may be AT_FDCWD. If `path` is empty or NULL, the call was made on `at`
 * itself. */
void path_call_record(const struct io_call *call, int at, const char *path, int error);

/* A wrapper of a call on a path. `error` may depend on `result`. */
#define ON_PATH_WITH(type, symbol, name, parameters, arguments, at, path, error)                   \
    WRAPPER(type, symbol, name, FILE_IO_METADATA, parameters)                                      \
    {                                                                                              \
        struct io_call call = TIMED_CALL(symbol);                                                  \
        __typeof__(type) result = CALL_PENDING(call, symbol, arguments);                           \
                                                                                                   \
        path_call_record(&call, at, path, error);                                                  \
        return result;                                                                             \
    }

/* The same for calls that are negative when they fail. Their parameters must have the names `path`
 * and `at`. */
#define ON_PATH(type, symbol, name, parameters, arguments)                                         \
    ON_PATH_WITH(type, symbol, name, parameters, arguments, AT_FDCWD, path, error_of(result))
#define ON_PATH_AT(type, symbol, name, parameters, arguments)                                      \
    ON_PATH_WITH(type, symbol, name, parameters, arguments, at, path, error_of(result))

#endif
