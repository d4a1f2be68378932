/* Measures the bytes read by a call that does not report them, such as scanf, as the change of the
 * position in the file.
 *
 * glibc adds each refill of the buffer to a FILE's `_offset`, but that field is valid only after a
 * seek. So it is set to the kernel's offset for the length of the call. The kernel is asked once
 * for each buffer. */
#ifndef TPROF_IO_READ_POSITION_H
#define TPROF_IO_READ_POSITION_H
#include "io/stream_call.h"

struct read_position {
    int64_t position;
    bool is_offset_set; /* `_offset` was not valid, and must be reset after the call */
};

struct read_position read_position_begin(struct stream_call *current);
/* Returns the bytes that were read since `mark`. */
uint64_t read_position_end(struct stream_call *current, struct read_position mark);

#endif
