/* Calling the adapters' callbacks (struct tprof_observer) when a thread begins, a process ends and
 * so on. */
#ifndef TPROF_RECORD_OBSERVERS_H
#define TPROF_RECORD_OBSERVERS_H
#include "libtrace/adapter.h"

/* Each value is the offset of its callback. */
enum observed {
    OBSERVE_THREAD_BEGIN = offsetof(struct tprof_observer, thread_begin),
    OBSERVE_THREAD_END = offsetof(struct tprof_observer, thread_end),
    OBSERVE_FORKED = offsetof(struct tprof_observer, forked),
    OBSERVE_KEPT = offsetof(struct tprof_observer, kept),
    OBSERVE_PAUSE_CHANGE = offsetof(struct tprof_observer, before_pause_change),
    OBSERVE_BEFORE_EXEC = offsetof(struct tprof_observer, before_exec),
    OBSERVE_EXEC_FAILED = offsetof(struct tprof_observer, exec_failed),
    OBSERVE_PROCESS_END = offsetof(struct tprof_observer, process_end),
};

/* Call them without the lock. */
void observers_notify(enum observed moment);
void observers_notify_site(uint32_t region);

#endif
