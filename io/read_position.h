/* How much a call has read that does not say so, such as scanf: the change of the position in the
 * file. glibc adds each refill to a FILE's `_offset`, but only knows that after a seek. So it is
 * lent the kernel's offset for the length of the call, which is asked for once a buffer. */
#ifndef TPROF_IO_READ_POSITION_H
#define TPROF_IO_READ_POSITION_H
#include "io/stream_call.h"

struct input_mark {
    int64_t position;
    bool is_lent;
};

struct input_mark input_begin(struct stream_call *current);
uint64_t input_end(struct stream_call *current, struct input_mark mark);

#endif
