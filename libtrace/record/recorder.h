/* The recorder's state for the whole process. The recorder is libtrace.so: it takes events from
 * the function hooks and the adapters, and writes them to the spool (common/format/layout.h).
 *
 * An event takes this way:
 *   hooks.c, events.c   take it from the program or from an adapter
 *   emit.h              encodes it into the buffer of the thread's location (location.h)
 *   flush.h             empties that buffer when it is full
 *   stream.h            packs the buffer and appends it to the spool file
 *   storage.h, space.h  provide the files, and bound their size
 *
 * A process takes this way:
 *   startup.c           the library's constructor
 *   process.h           reads the settings
 *   process_files.h     finds the result directory (result.h) and creates the files
 *   shutdown.h          ends the recording and runs the converter
 *
 * In this folder "the lock" is the one of lock.h, and "the guard" is that of thread.h. */
#ifndef TPROF_RECORD_RECORDER_H
#define TPROF_RECORD_RECORDER_H
#include "common/base/compiler.h"
#include "common/format/clock.h"
#include "common/format/identity.h"
#include "libtrace/adapter.h"
#include "libtrace/record/launcher.h"

#include <limits.h>

#define THREAD_NAME_SIZE 16

enum phase {
    PHASE_UNSTARTED, /* the settings have not been read */
    PHASE_NO_FILES,  /* the process will record, but has not needed its files yet */
    PHASE_RECORDING,
    PHASE_STOPPED, /* the process has files, but now only counts the events that it loses */
    PHASE_OFF,     /* the process never records, or has shut down */
};

extern HIDDEN struct recorder {
    enum phase phase;
    bool is_paused;
    bool is_monotonic; /* ticks come from CLOCK_MONOTONIC, not from the processor's counter */
    bool is_under_valgrind;
    /* Points to plain memory until the process has files, and then to the mapped header file. */
    struct spool_process *header;
    struct tprof_settings settings;
    struct launcher launcher;
    char program_name[THREAD_NAME_SIZE];           /* the name with which the main thread began */
    char token[IDENTITY_TOKEN_SIZE];               /* this process's unique name */
    char process_folder[IDENTITY_TOKEN_SIZE + 16]; /* its folder's name in the spool, or empty */
    char result[PATH_MAX];                         /* the result's absolute path, or empty */
} recorder;

/* The largest page that a kernel for this processor may use. */
#ifdef __x86_64__
#define LARGEST_PAGE 4096
#else
#define LARGEST_PAGE 65536
#endif

/* The epoch is a number that changes whenever all threads must look at the process's state again,
 * as after a pause or a stop. A thread takes the fast path only while its own copy of the number is
 * current. The kernel zeroes this page in the child of any kind of fork, so a child never writes
 * into its parent's buffers. */
extern HIDDEN struct epoch {
    _Alignas(LARGEST_PAGE) uint32_t value;
} epoch;

/* Sends every thread through the slow path once. Needs the lock. */
void recorder_new_epoch(void);

static inline uint64_t recorder_now(void)
{
    return clock_ticks(recorder.is_monotonic);
}

static inline bool recorder_has_files(void)
{
    enum phase phase = LOAD(recorder.phase);

    return phase == PHASE_RECORDING || phase == PHASE_STOPPED;
}

#endif
