/* What an adapter may ask of the recorder.
 *
 * An adapter is a library that observes one interface, such as MPI, and reports it here. The
 * recorder writes what it is told to the spool: its own files, which the converter later turns into
 * an OTF2 archive. As in OTF2, a location is a thread or a device queue with its sequence of
 * events, and a region is a function or construct that is entered and left.
 *
 * Each function is thread-safe, leaves errno as it finds it, calls no malloc and is no cancellation
 * point. Any of them may be the first call, even before constructors have run. */
#ifndef TPROF_ADAPTER_H
#define TPROF_ADAPTER_H
#include "common/format/kinds.h"
#include "common/format/names.h"
#include "common/format/schedule.h"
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

/* Makes the archive keep this process, which would otherwise be taken for a shell or a helper. The
 * function hooks and tprof_rank_expect call it themselves. */
void tprof_keep_process(void);

/* The first says that this process is kept, or is the one that the user has started. The second
 * says that the run has a kept process, so that the archive will leave its helpers out. */
bool tprof_is_program(void);
bool tprof_run_has_program(void);

/* Says that a recorded call has read or written this much of a file. For that, the archive may keep
 * a process that a kept one has started. */
void tprof_moved_file_bytes(uint64_t bytes);

/* Call tprof_rank_expect before PMPI_Init and tprof_rank_set after it, on the same thread. */
void tprof_rank_expect(void);
void tprof_rank_set(uint32_t rank, uint32_t world_size);

/* Whether this thread is inside an MPI call, which a thread that MPI has created always is. The MPI
 * adapter sets it, so that other adapters can tell the MPI library's calls from the program's. */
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

/* Whether this process has a spool, and whether any of its threads has a location. A process that a
 * traced one has started gets both with its first tprof_thread. */
bool tprof_has_files(void);
bool tprof_has_events(void);

/* True in a child of vfork, which must not touch the adapter's state. Makes a system call. */
bool tprof_in_vfork_child(void);

/* Callbacks for the life of the process and its threads. Any member may be NULL. The struct must
 * live as long as the process. */
struct tprof_observer {
    void (*thread_begin)(void); /* runs on a thread once it has its location */
    void (*thread_end)(void);   /* runs on that thread, after its thread-local destructors */
    void (*forked)(void);       /* runs in the child, which keeps only the regions and metrics */
    void (*kept)(void);         /* runs on the thread whose tprof_keep_process has had effect */
    void (*before_pause_change)(void);
    void (*before_exec)(void);
    void (*exec_failed)(void);
    /* A recorded call is about to be entered from a site for the first time. It gets the id of that
     * entry, and may do only what a signal handler may that has interrupted the recorder. */
    void (*new_site)(uint32_t region);
    /* This is the last chance to record. It may run within _exit or a signal handler. */
    void (*process_end)(void);
};
void tprof_observe(const struct tprof_observer *observer);

/* Adds the libraries that were loaded since the last call to the process's list. Before the
 * recorder's constructor it calls nothing at all. It takes the loader's lock. */
void tprof_notice_libraries(void);

/* The OpenMP adapter defines this, and the MPI stub calls it before the constructors of each
 * library that starts ahead of the stub. */
void tprof_before_constructors(void) __attribute__((weak));

/* Writes the path of a file that is installed beside the recorder. False if it does not fit. */
bool tprof_private_path(char *path, size_t size, const char *name);

/* Returns zeroed memory that is never freed and is aligned to 16 bytes, or NULL. */
void *tprof_alloc(size_t size);

/* Telling the user */

/* Prints a "tprof:" line on standard error, once for each `format`, and keeps it as a note. */
void tprof_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Keeps a sentence for `tprof info`, once for each `format`. */
void tprof_note(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Sets a property of this process. `name` is from common/format/names.h, and may be repeated. */
void tprof_property(const char *name, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Counts events that could not be recorded. */
void tprof_lose(enum tprof_loss cause, uint64_t events);

/* Definitions. They take a lock: make each once and keep its id. */

#define TPROF_NO_REGION 0

/* The same arguments give the same region. TPROF_NO_REGION is accepted everywhere. */
uint32_t tprof_region(const char *name, enum tprof_paradigm paradigm, enum tprof_role role);

/* Returns the region "`prefix` function@file:line", named after the call that returns to `site`.
 * `prefix` must be a literal. After the first call with the same prefix and site, this is one
 * look-up without a lock. */
uint32_t tprof_region_at(const char *prefix, const void *site, enum tprof_paradigm paradigm,
                         enum tprof_role role);

/* The id that events have for `region` when it is entered from `site`, which may be NULL. */
uint32_t tprof_region_from(uint32_t region, const void *site);

uint32_t tprof_new_id(enum tprof_id_space space);

/* Definitions must not grow with the length of a run, so past a limit things share them. The first
 * gives such a limit: as many as fit into the room for single events at `bytes` each, but at least
 * `least`. It follows from the settings and the number of ranks alone, so the ranks agree on it.
 * The second says that the process has had more events than it keeps. */
uint64_t tprof_limit(uint64_t least, uint64_t bytes);
bool tprof_is_over_room(void);

/* Stores a definition for the converter: `head`, then `tail`, which may be empty. */
void tprof_define(uint16_t kind, const void *head, size_t head_size, const void *tail,
                  size_t tail_size);

/* The same for a definition that later ones make needless, such as a sum that goes on growing. The
 * converter may get it more than once, and in any order. Only one adapter may use these. */
void tprof_define_state(uint16_t kind, const void *head, size_t head_size, const void *tail,
                        size_t tail_size);

/* Gives up those definitions, unless the process still keeps all its events. If it returns true,
 * define all again that is still needed, before the next call. */
bool tprof_renew_state(void);

/* Returns the id of a path that a metadata call names, as the program wrote it. `folder` is the id
 * of the path that it is relative to, or IO_NO_PATH. That is also returned for a path that is too
 * long for the kernel. Only a new path takes the lock. Call it while tprof_thread is not NULL. */
uint32_t tprof_path_id(uint32_t folder, const char *path);

/* Returns the id for a new handle of file I/O. In a long run that may be TPROF_HANDLE_TO_SHARE,
 * which serves only as a `handle` or `parent` for tprof_define_handle. */
#define TPROF_HANDLE_TO_SHARE (UINT32_MAX - 1)
uint32_t tprof_new_handle(void);

/* Defines a handle, or puts the id of a shared one into `definition`. `name` is NULL for a
 * duplicate. Returns the `like` for its IO_OPEN. */
struct io_definition;
uint32_t tprof_define_handle(struct io_definition *definition, const char *name);

/* Returns a code address in a form that the converter can resolve after the process has ended. */
uint64_t tprof_code_address(const void *address);

/* Events */

/* The recorder's clock, in ticks. */
uint64_t tprof_now(void);
/* The rate is a whole number, because arithmetic in floating point would raise the program's
 * exception flags. */
uint64_t tprof_ticks_per_second(void);

struct tprof_thread;

/* This thread's location, made on first use. NULL if the process does not record, or if the caller
 * was reached from the recorder or under tprof_hold. It is not NULL during a pause, so that what
 * began before the pause can end. */
struct tprof_thread *tprof_thread(void);
/* 0 for the main thread, then 1, 2… */
uint32_t tprof_thread_number(const struct tprof_thread *thread);
/* In a long run, a new thread may go on in the location of one that has ended. The first returns
 * when that one ended, or 0. The second is the OpenMP adapter's, and outlasts the thread. */
uint64_t tprof_predecessor_end(const struct tprof_thread *thread);
void **tprof_openmp_state(struct tprof_thread *thread);
bool tprof_is_paused(void);

/* Call it before the program creates a thread that is not hidden. */
void tprof_before_new_thread(void);
/* Encloses what an adapter does on a new thread before it calls the thread's own routine. */
void tprof_set_thread_starting(bool is_starting);

/* Hides what the adapter itself does on this thread from all adapters and hooks. If it returns
 * true, call tprof_release to end that. If it returns false, this thread is hidden already. */
bool tprof_hold(void);
void tprof_release(void);
/* Whether this thread is in the recorder or under tprof_hold. It is for a signal handler. */
bool tprof_is_hidden(void);

/* Each event gets its thread's current time, which only these two functions advance: to now, or to
 * `time`. A thread's time never goes back. */
uint64_t tprof_stamp(struct tprof_thread *thread);
void tprof_stamp_at(struct tprof_thread *thread, uint64_t time);

void tprof_enter(struct tprof_thread *thread, uint32_t region);
/* Records an entry that counts as `calls` calls. 0 resumes a suspended call, and more than 1 stands
 * for a batch of calls. */
void tprof_enter_counted(struct tprof_thread *thread, uint32_t region, uint64_t calls);
/* Like tprof_enter_counted, and `site` becomes the entry's TPROF::CALL_SITE. */
void tprof_enter_from(struct tprof_thread *thread, uint32_t region, uint64_t calls,
                      const void *site);
/* Whether nothing is open inside `region`. The region itself must be open. */
bool tprof_is_innermost(const struct tprof_thread *thread, uint32_t region);
/* Leaves `region` and whatever is still open inside it. Does nothing if `region` is not open. */
void tprof_leave(struct tprof_thread *thread, uint32_t region);
/* Leaves a call that did nothing, such as a failed poll. If nothing was recorded since its entry,
 * the call is folded: it is added to the count and time of the like calls just before it, and takes
 * no room of its own. */
void tprof_leave_folded(struct tprof_thread *thread, uint32_t region);

/* Records an event of one of the kinds in common/format/. */
void tprof_record(struct tprof_thread *thread, uint16_t kind, const void *payload, size_t size);

/* tprof_thread, tprof_stamp and tprof_enter in one. `site`, the call's return address, becomes
 * the entry's TPROF::CALL_SITE unless it is NULL. Returns NULL, with nothing to undo, where
 * tprof_thread does and during a pause. */
struct tprof_thread *tprof_call_begin(uint32_t region, const void *site);
/* tprof_stamp and tprof_leave in one. */
void tprof_call_end(struct tprof_thread *thread, uint32_t region);

/* Notes the call that tprof_call_begin has just entered as the thread's latest MPI call, and
 * returns where the adapter keeps the rest (common/format/standing.h). That memory is gone in a
 * forked child. */
struct spool_standing *tprof_standing_enter(struct tprof_thread *thread);

/* Notes the return address of a call that may block for ever, or NULL once it has returned. A rank
 * that hangs there has no sample that could name the place. */
void tprof_standing_block(const void *site);

/* These enclose a call that can be recorded only once it has returned. If the process dies or is
 * read meanwhile, the call appears as open since `start`. */
void tprof_pending_begin(uint32_t region, uint64_t start);
void tprof_pending_end(void);

/* Begin and end a phase of <tprof.h> on this thread. The name need not end in a zero byte. A phase
 * stays open past the return of the function that began it, as a continuation that counts as no new
 * call. */
void tprof_phase_begin(const char *text, size_t length);
void tprof_phase_end(const char *text, size_t length);

/* Says that the thread's current time is one at which the totals of all threads must be known. */
void tprof_mark(struct tprof_thread *thread, enum schedule_edge_kind kind);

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

/* The sampler's signal */

/* It is ignored by default, so a stray one harms no program, and debuggers pass it on silently. */
#define TPROF_BORROWED_SIGNAL SIGURG

/* Both functions run as tprof_call_aside runs its work. */
struct tprof_borrower {
    /* Returns false for a signal that is not the borrower's own. `info` is its siginfo_t. */
    bool (*take)(const void *info, void *context);
    /* The program needs the signal. When this returns, no thread may be sent another. */
    void (*stand_back)(const char *reason);
};

/* Borrows the signal from the program, which goes on seeing its own action, masks and alternate
 * stacks. Returns NULL, or why that would not be harmless. A reason completes "because …". */
const char *tprof_signal_borrow(const struct tprof_borrower *borrower);
/* False once the program has the signal again, also if it took it past the recorder's wrappers. */
bool tprof_signal_is_borrowed(void);

/* Prepares this thread for the signal, and returns whether it may be sent. */
bool tprof_signal_open_thread(void);
void tprof_signal_close_thread(void);

/* Calls `work` with all signals blocked and, on a thread that is prepared, on a large stack. */
void tprof_call_aside(void (*work)(void *), void *argument);

/* The location of the main thread, or of a thread that has begun, even under tprof_hold. Unlike
 * tprof_thread, it does not count as an event, for which a helper might be kept. */
struct tprof_thread *tprof_thread_to_sample(void);

/* Locations that are not threads. The caller sees to it that one call at a time uses each. */

/* Returns the location for `thread`'s samples, which become its events in samples.otf2, or NULL on
 * failure. The first call makes the location, and it ends with the thread. tprof_stamp,
 * tprof_record and tprof_code_address may be used for it in a signal handler, even in one that has
 * interrupted the recorder. */
struct tprof_thread *tprof_samples_of(struct tprof_thread *thread);

/* Stores the ids of the entries of this thread's open calls, innermost first, and returns how many
 * there are. No more than `room` are stored. It may be used wherever tprof_samples_of may. */
size_t tprof_open_calls(uint32_t *regions, size_t room);

/* A "stay" is the time between an entry or exit of a thread and its next one. */
#define TPROF_STAY_CALLS 128
struct tprof_stays {
    uint64_t ticks; /* of all the stays; the rest is about the longest */
    uint64_t from, to, end_word;
    size_t depth;
    uint32_t regions[TPROF_STAY_CALLS]; /* as tprof_open_calls would have given them */
};

/* A thread's place in its own events. It starts as zeros. */
struct tprof_cursor {
    uint64_t word, time;
};

/* Finds this thread's stays between two times, as far as its buffer still has their events. Those
 * from an entry to its exit are `in_leaves`. `since` must not lie before the `until` of the last
 * call. It finds none in a signal handler that has interrupted the recorder. */
void tprof_find_stays(struct tprof_cursor *cursor, uint64_t since, uint64_t until,
                      struct tprof_stays *in_leaves, struct tprof_stays *elsewhere);

/* Makes a location for a queue of the device that the caller numbers `device`. Returns NULL on
 * failure. */
struct tprof_thread *tprof_device_queue(uint32_t device, const char *device_name,
                                        const char *queue_name);

#pragma GCC visibility pop
#endif
