#include "libtrace/record/thread.h"

#include "common/base/sys.h"
#include "libtrace/record/emit.h"
#include "libtrace/record/metrics.h"
#include "libtrace/record/observers.h"
#include "libtrace/record/own_stack.h"
#include "libtrace/record/process.h"
#include "libtrace/record/process_files.h"

#include <pthread.h>

/* So many threads that end always have a location to themselves. */
#define LEAST_CLOSED 64
/* What a location's files and definitions are taken to cost of the room for single events.
 * It is more than they take on disk, because each costs time at the end. */
#define BYTES_PER_LOCATION 32768

static struct tprof_thread placeholder = {.epoch = NEVER_CURRENT, .hook_epoch = NEVER_CURRENT};
TPROF_THREAD_LOCAL struct thread_state this_thread = {.fast_location = &placeholder};

static struct tprof_thread *main_location;
static pthread_key_t end_key;
static bool has_end_key;
static uint64_t closed_locations;

void guard_abandon(void)
{
    /* An event may be half written. A time of 0 makes the next event state its time in full. */
    if (this_thread.guard != 0 && this_thread.location != NULL)
        this_thread.location->stream.header->time = 0;
    this_thread.guard = 0;
}

static void close_location(struct tprof_thread *location)
{
    if (location->samples != NULL)
        location_close(location->samples);
    if (location == main_location)
        main_location = NULL;
    location_close(location);
    closed_locations++;
}

/* In a location whose thread has paused, the next thread would seem to be paused for good. */
static bool is_for_next_thread(const struct tprof_thread *location)
{
    return closed_locations >= LEAST_CLOSED && location != main_location && !location->has_paused &&
           recorder.phase == PHASE_RECORDING &&
           (tprof_is_over_room() || closed_locations >= tprof_limit(0, BYTES_PER_LOCATION));
}

static void give_up_location(void *unused)
{
    struct tprof_thread *location = this_thread.location;

    (void)unused;
    if (is_for_next_thread(location)) {
        guard_enter();
        emit_record(location, recorder_now(), SPOOL_THREAD_END, NULL, 0);
        location_vacate(location, location->stream.header->time);
    } else {
        close_location(location);
    }
    this_thread = (struct thread_state){.fast_location = &placeholder, .has_ended = true};
}

/* The destructor of `end_key`. It sets the key again to be called in a later round, after the
 * program's own destructors. The very last round is left to the sanitizers. */
static void end_thread(void *value)
{
    if (++this_thread.destructor_rounds < PTHREAD_DESTRUCTOR_ITERATIONS - 1) {
        pthread_setspecific(end_key, value);
        return;
    }
    this_thread.guard = 0;
    if (this_thread.location == NULL || LOAD(epoch.value) == 0)
        return;
    if (thread_current(0) != NULL)
        metrics_record_counters(this_thread.location, recorder_now());
    observers_notify(OBSERVE_THREAD_END);
    call_locked(give_up_location, NULL);
}

void threads_start(void)
{
    has_end_key = pthread_key_create(&end_key, end_thread) == 0;
}

void threads_open_main(uint64_t begin_time)
{
    main_location = location_open(SPOOL_THREAD, begin_time);
    if (main_location != NULL) {
        main_location->stream.header->tid = recorder.header->identity.pid;
        location_measure(main_location);
    }
}

void threads_forget(void)
{
    locations_forget();
    main_location = NULL;
    closed_locations = 0;
    this_thread = (struct thread_state){.fast_location = &placeholder, .guard = this_thread.guard};
}

void thread_trim(void)
{
    if (this_thread.location == NULL)
        return;
    stream_trim(&this_thread.location->stream);
    if (this_thread.location->samples != NULL)
        stream_trim(&this_thread.location->samples->stream);
}

static void open_location(void *unused)
{
    uint32_t tid = (uint32_t)SYS(gettid, 0);

    (void)unused;
    process_open_files();
    this_thread.location = tid == recorder.header->identity.pid
                               ? main_location
                               : location_take_vacant() ?: location_open(SPOOL_THREAD, recorder_now());
    if (this_thread.location != NULL) {
        STORE(recorder.header->has_events, true);
        this_thread.fast_location = this_thread.location;
        this_thread.location->stream.header->tid = tid;
        location_measure(this_thread.location);
    }
}

static void begin_thread(void)
{
    uintptr_t outer = guard_enter();
    int saved = errno;

    call_locked(open_location, NULL);
    if (this_thread.location != NULL && has_end_key)
        pthread_setspecific(end_key, &end_key);
    guard_leave(outer);
    if (this_thread.location != NULL)
        observers_notify(OBSERVE_THREAD_BEGIN);
    errno = saved;
}

static void count_lost_after_stop(uint64_t events)
{
    if (this_thread.location != NULL)
        this_thread.location->stream.header->lost += events;
    else
        tprof_lose(TPROF_LOSS_STOPPED, events);
}

/* The fast paths know nothing of pauses and counters. */
static void allow_fast_paths(struct tprof_thread *location, uint32_t current_epoch)
{
    if (!tprof_is_paused() && location->unrecorded_frames == 0 && !metrics_have_counters()) {
        location->epoch = current_epoch;
        location->hook_epoch = recorder.is_monotonic ? NEVER_CURRENT : current_epoch;
    }
}

struct tprof_thread *thread_find(uint64_t events)
{
    if (this_thread.is_held || this_thread.has_ended)
        return NULL;
    if (this_thread.guard != 0) {
        /* The recorder calls no hook itself, so the caller is a signal handler or an allocator. */
        if (this_thread.location != NULL)
            tprof_lose(TPROF_LOSS_REENTRY, events);
        return NULL;
    }
    process_ensure_started();

    uint32_t current = LOAD(epoch.value);
    enum phase phase = LOAD(recorder.phase);

    if (this_thread.location == NULL && (phase == PHASE_NO_FILES || phase == PHASE_RECORDING) &&
        !tprof_in_vfork_child()) {
        begin_thread();
        current = LOAD(epoch.value);
        phase = LOAD(recorder.phase);
    }
    if (phase == PHASE_STOPPED && !tprof_is_paused())
        count_lost_after_stop(events);
    if (phase != PHASE_RECORDING || this_thread.location == NULL)
        return NULL;
    allow_fast_paths(this_thread.location, current);
    return this_thread.location;
}

struct tprof_thread *tprof_thread(void)
{
    return thread_current(0);
}

struct tprof_thread *tprof_thread_to_sample(void)
{
    if (this_thread.location == NULL && SYS(gettid, 0) != SYS(getpid, 0))
        return NULL;
    process_open_files();
    if (LOAD(recorder.phase) != PHASE_RECORDING)
        return NULL;
    return this_thread.location ?: main_location;
}

bool tprof_hold(void)
{
    if (this_thread.is_held)
        return false;
    this_thread.is_held = true;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    this_thread.fast_location = &placeholder;
    return true;
}

bool tprof_is_hidden(void)
{
    return this_thread.is_held || this_thread.guard != 0;
}

void tprof_release(void)
{
    this_thread.fast_location = this_thread.location != NULL ? this_thread.location : &placeholder;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    this_thread.is_held = false;
}
