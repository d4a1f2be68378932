/* The recorder's state for the whole process, and the lock that guards it. */
#ifndef TPROF_RECORD_RECORDER_H
#define TPROF_RECORD_RECORDER_H
#include "common/format/clock.h"
#include "common/format/identity.h"
#include "libtrace/adapter.h"
#include "libtrace/record/launcher.h"

#include <limits.h>

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define LOAD(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define STORE(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELEASE)

enum phase {
    PHASE_UNSTARTED,
    PHASE_DETACHED, /* it will record, and has no files yet */
    PHASE_RECORDING,
    PHASE_STOPPED, /* it has files, and only counts what it loses */
    PHASE_OFF,     /* it never records, or has ended */
};

#pragma GCC visibility push(hidden)

extern struct recorder {
    enum phase phase;
    bool is_paused;
    bool is_monotonic;
    /* In memory while detached, then the mapped file. */
    struct spool_process *header;
    struct tprof_settings settings;
    struct launcher launcher;
    char token[IDENTITY_TOKEN_SIZE];
    char process[IDENTITY_TOKEN_SIZE + 16]; /* the name of this process's folder */
    char result[PATH_MAX];                  /* absolute; empty while there is none */
} recorder;

/* A thread takes the fast path while its own copy of `value` is current. The kernel wipes the page
 * in the child of any kind of fork, which so cannot write into its parent's buffers. */
extern struct epoch {
    _Alignas(4096) uint32_t value;
} epoch;

#pragma GCC visibility pop

static inline uint64_t recorder_now(void)
{
    return clock_ticks(recorder.is_monotonic);
}

/* Sends every thread through the slow path once. Needs the lock. */
void recorder_new_epoch(void);

/* The lock is recursive. It blocks signals, so that no handler can meet it taken or jump out of
 * it, and unlocking restores errno. */
void recorder_lock(void);
void recorder_unlock(void);
void recorder_reset_lock_after_fork(void);

/* Blocks all signals on this thread and returns the mask to restore. */
uint64_t signals_block(void);
void signals_restore(uint64_t mask);

/* Anonymous pages, or NULL. pages_resize frees the old ones only if it succeeds. */
void *pages_new(size_t size);
void *pages_resize(void *pages, size_t old_size, size_t size);
void pages_free(void *pages, size_t size);

#endif
