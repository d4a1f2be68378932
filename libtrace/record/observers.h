/* Tells the adapters of the moments in a process's life. */
#ifndef TPROF_RECORD_OBSERVERS_H
#define TPROF_RECORD_OBSERVERS_H
#include "libtrace/adapter.h"

enum observed {
    OBSERVE_THREAD_BEGIN = offsetof(struct tprof_observer, thread_begin),
    OBSERVE_THREAD_END = offsetof(struct tprof_observer, thread_end),
    OBSERVE_FORKED = offsetof(struct tprof_observer, forked),
    OBSERVE_PAUSE_CHANGE = offsetof(struct tprof_observer, before_pause_change),
    OBSERVE_BEFORE_EXEC = offsetof(struct tprof_observer, before_exec),
    OBSERVE_EXEC_FAILED = offsetof(struct tprof_observer, exec_failed),
    OBSERVE_PROCESS_END = offsetof(struct tprof_observer, process_end),
};

/* Call it without the lock. */
void observers_tell(enum observed moment);

#endif
