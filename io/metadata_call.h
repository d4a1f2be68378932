/* Records a call that moves no data, such as stat or flock, with what it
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

/* A call on a descriptor is entered before it runs, so that a run that hangs in a lock shows it.
 * `state` is the descriptor's. Returns NULL unless that is a file or folder on a disk. */
struct tprof_thread *metadata_begin(const struct io_call *call, uint32_t state);
/* `thread` may be NULL. */
void metadata_end(struct tprof_thread *thread, const struct io_call *call, int error);

/* Records a call that ran from `call->start` to `end`, on a descriptor or path with that state.
 * `call->site` is taken as it is, so pass it through site_in_program first. */
void metadata_record(const struct io_call *call, uint32_t state, int error, uint64_t end);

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

/* The same for a call that is negative when it fails, and has the parameter `fd`. */
#define ON_DESCRIPTOR(type, symbol, name, parameters, arguments)                                   \
    ON_DESCRIPTOR_WITH(type, symbol, name, parameters, arguments, fd, error_of(result))

#endif
