/* What an adapter may ask of the recorder.
 * Each function is thread-safe, leaves errno as it finds it, calls no malloc and is no
 * cancellation point. Any of them may be the first call, even before constructors have run. */
#ifndef TPROF_ADAPTER_H
#define TPROF_ADAPTER_H
#include "common/format/kinds.h"
#include "common/format/names.h"
#include "common/settings/settings.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TPROF_EXPORT __attribute__((visibility("default")))
/* Reading an initial-exec variable never allocates, so wrappers and signal handlers may. */
#define TPROF_THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

#pragma GCC visibility push(default)

/* The process */

const struct tprof_settings *tprof_settings(void);

/* Whether this process records and the user wants `collector`. */
bool tprof_collects(enum tprof_collector collector);

/* Says that this process is no mere shell or helper, so that the archive keeps it. Function hooks
 * and tprof_rank_expect say so themselves. */
void tprof_keep_process(void);

/* Call the first before PMPI_Init and the second after it, on the same thread. */
void tprof_rank_expect(void);
void tprof_rank_set(uint32_t rank, uint32_t world_size);

/* Where this thread is, for adapters that must tell the MPI library's doings from the program's. */
enum tprof_mpi_context {
    TPROF_OUTSIDE_MPI,
    TPROF_IN_MPI,
    TPROF_IN_MPI_FILE
};
extern TPROF_THREAD_LOCAL enum tprof_mpi_context tprof_mpi_context;

/* The MPI-IO file that this thread's MPI call works on, or NULL. The MPI adapter sets it. If the
 * MPI library opens that file meanwhile, the I/O adapter records the descriptor as a child of
 * `handle`; any other file that the library opens is the library's own. */
struct tprof_mpi_file {
    uint32_t handle;
    const char *name; /* as the program gave it, perhaps after a prefix such as "ufs:" */
};
extern TPROF_THREAD_LOCAL const struct tprof_mpi_file *tprof_mpi_file;

/* True in a child of vfork, which must not touch the adapter's state. Makes a system call. */
bool tprof_in_vfork_child(void);

/* Any member may be NULL. The struct must live as long as the process. */
struct tprof_observer {
    void (*thread_begin)(void); /* on a thread, once it has its location */
    void (*thread_end)(void);   /* on that thread, after the program's thread-local destructors */
    void (*forked)(void);       /* in the child, whose only definitions are regions and metrics */
    void (*before_pause_change)(void);
    void (*before_exec)(void);
    void (*exec_failed)(void);
    void (*process_end)(void); /* last chance to record; within _exit, maybe in a signal handler */
};
void tprof_observe(const struct tprof_observer *observer);

/* Writes the path of a file that is installed beside the recorder. False if it does not fit. */
bool tprof_private_path(char *path, size_t size, const char *name);

/* Zeroed memory that is never freed, aligned to 16 bytes, or NULL. */
void *tprof_alloc(size_t size);

/* Telling the user */

/* One "tprof:" line on standard error, once for each `format`. It is also kept as a note. */
void tprof_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* A sentence for `tprof info`, once for each `format`. */
void tprof_note(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Sets a property of this process. `name` is from common/format/names.h, and may be repeated. */
void tprof_property(const char *name, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void tprof_lose(enum tprof_loss cause, uint64_t events);

/* Definitions. They take a lock: make each once and keep its id. */

#define TPROF_NO_REGION 0

/* The same arguments give the same region. TPROF_NO_REGION is accepted everywhere. */
uint32_t tprof_region(const char *name, enum tprof_paradigm paradigm, enum tprof_role role);

/* The region "`prefix` function@file:line", after the call that returns to `site`. `prefix` must
 * be a literal. After the first call for a pair this is one look-up without a lock. */
uint32_t tprof_region_at(const char *prefix, const void *site, enum tprof_paradigm paradigm,
                         enum tprof_role role);

uint32_t tprof_new_id(enum tprof_id_space space);

/* Stores a definition for the converter: `head`, then `tail`, which may be empty. */
void tprof_define(uint16_t kind, const void *head, size_t head_size, const void *tail,
                  size_t tail_size);

/* A code address in a form that outlives the process, for the converter's assembly_resolve. */
uint64_t tprof_code_address(const void *address);

/* Events */

/* The recorder's clock, in ticks. */
uint64_t tprof_now(void);
/* A whole number: arithmetic in floating point would raise the program's exception flags. */
uint64_t tprof_ticks_per_second(void);

struct tprof_thread;

/* This thread's location, made on first use. NULL if the process does not record, or if the caller
 * was reached from the recorder or under tprof_hold. It is not NULL during a pause, so that what
 * began before the pause can end. */
struct tprof_thread *tprof_thread(void);
/* 0 for the main thread, then 1, 2… */
uint32_t tprof_thread_number(const struct tprof_thread *thread);
bool tprof_is_paused(void);

/* Hides what the adapter itself does on this thread from all adapters and hooks. If it returns
 * true, call tprof_release; if false, this thread is hidden already. */
bool tprof_hold(void);
void tprof_release(void);

/* Events take the thread's time, which only these two move. It never goes back. */
uint64_t tprof_stamp(struct tprof_thread *thread);
void tprof_stamp_at(struct tprof_thread *thread, uint64_t time);

void tprof_enter(struct tprof_thread *thread, uint32_t region);
/* An entry that counts as `calls` calls: 0 resumes a suspended one, more stand for a batch. */
void tprof_enter_counted(struct tprof_thread *thread, uint32_t region, uint64_t calls);
/* The same with the entry's TPROF::CALL_SITE. */
void tprof_enter_from(struct tprof_thread *thread, uint32_t region, uint64_t calls,
                      const void *site);
/* The innermost region goes on, as a continuation, when the function that entered it returns. */
void tprof_outlive_caller(struct tprof_thread *thread);
/* Whether nothing is open inside `region`, which is. */
bool tprof_is_innermost(const struct tprof_thread *thread, uint32_t region);
/* Also closes what is still open inside `region`. Does nothing if `region` is not open. */
void tprof_leave(struct tprof_thread *thread, uint32_t region);
/* For a call that did nothing, such as a failed poll. If nothing was recorded since its entry, it
 * is added to the count and time of the like calls just before it, and takes no room. */
void tprof_leave_folded(struct tprof_thread *thread, uint32_t region);

void tprof_record(struct tprof_thread *thread, uint16_t kind, const void *payload, size_t size);

/* tprof_thread, tprof_stamp and tprof_enter in one. `site`, the call's return address, becomes
 * the entry's TPROF::CALL_SITE unless it is NULL. Returns NULL, with nothing to undo, where
 * tprof_thread does and during a pause. */
struct tprof_thread *tprof_call_begin(uint32_t region, const void *site);
/* tprof_stamp and tprof_leave in one. */
void tprof_call_end(struct tprof_thread *thread, uint32_t region);

/* Pauses or resumes recording in the whole process. */
void tprof_set_paused(bool paused);

/* Closes the calls that an exception has unwound. `stack_pointer` is the catcher's. */
void tprof_caught(const void *stack_pointer);

/* Metrics */

/* Defines a value that may be recorded at any time, such as the size of the heap. */
uint32_t tprof_define_gauge(const char *name, const char *unit);
void tprof_gauge(struct tprof_thread *thread, uint32_t gauge, uint64_t value);

/* From now on `read` is called on each thread before each entry and exit, under the re-entry
 * guard, to store that thread's `count` counters, which start at 0 and never fall. It returns
 * false on a thread that has none. */
void tprof_count_with(const char *const *names, const char *const *units, uint32_t count,
                      bool (*read)(uint64_t *values));

/* Locations that are not threads. The caller sees to it that one call at a time uses each. */

/* Where `thread`'s samples go: they become its events in samples.otf2. It is made by the first
 * call and ends with the thread. tprof_stamp, tprof_record and tprof_code_address may be used for
 * it in a signal handler, also one that has interrupted the recorder. NULL on failure. */
struct tprof_thread *tprof_samples_of(struct tprof_thread *thread);

/* A queue of the device with the caller's number `device`. NULL on failure. */
struct tprof_thread *tprof_device_queue(uint32_t device, const char *device_name,
                                        const char *queue_name);

#pragma GCC visibility pop
#endif
