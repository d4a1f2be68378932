#include "libtrace/record/thread.h"

#include "common/base/sys.h"
#include "common/format/core.h"
#include "libtrace/record/metrics.h"
#include "libtrace/record/observers.h"
#include "libtrace/record/process.h"
#include "libtrace/record/storage.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#define FIRST_FRAMES 100
#define FIRST_TALLIES 256
#define NEVER_CURRENT UINT32_MAX

static struct tprof_thread placeholder = {.epoch = NEVER_CURRENT, .hook_epoch = NEVER_CURRENT};
TPROF_THREAD_LOCAL struct self self = {.thread = &placeholder};

static struct tprof_thread *open_locations, *spare_locations, *main_location;
static pthread_key_t end_key;
static bool has_end_key;

static size_t frame_capacity(const struct tprof_thread *thread)
{
    return thread->frames != NULL ? (size_t)(thread->last_frame - thread->frames) + 1 : 0;
}

/* Signals are blocked, so that no handler jumps away while the pointers disagree. */
bool thread_grow_frames(struct tprof_thread *thread)
{
    size_t old = frame_capacity(thread), capacity = old > 0 ? 2 * old : FIRST_FRAMES;
    size_t depth = old > 0 ? (size_t)(thread->top - thread->frames) : 0;
    uint64_t mask = signals_block();
    struct frame *frames =
        pages_resize(thread->frames, old * sizeof *frames, capacity * sizeof *frames);

    if (frames != NULL) {
        frames[0].stack_pointer = UINTPTR_MAX;
        thread->frames = frames;
        thread->top = frames + depth;
        thread->last_frame = frames + capacity - 1;
    } else {
        storage_stop(SPOOL_STOP_ERROR, -ENOMEM);
    }
    signals_restore(mask);
    return frames != NULL;
}

bool thread_grow_tallies(struct tprof_thread *thread, uint32_t region)
{
    uint32_t count = region < FIRST_TALLIES ? FIRST_TALLIES : 2 * region;
    uint64_t mask = signals_block();
    struct tally *tallies = pages_resize(thread->tallies, thread->tally_count * sizeof *tallies,
                                         count * sizeof *tallies);

    if (tallies != NULL) {
        thread->tallies = tallies;
        thread->tally_count = count;
    } else {
        storage_stop(SPOOL_STOP_ERROR, -ENOMEM);
    }
    signals_restore(mask);
    return tallies != NULL;
}

/* Needs the lock. */
static void release_location(struct tprof_thread *location)
{
    *(location->previous != NULL ? &location->previous->next : &open_locations) = location->next;
    if (location->next != NULL)
        location->next->previous = location->previous;
    pages_free(location->frames, frame_capacity(location) * sizeof *location->frames);
    pages_free(location->tallies, location->tally_count * sizeof *location->tallies);
    *location = (struct tprof_thread){.next = spare_locations};
    spare_locations = location;
}

/* Needs the lock. */
static struct tprof_thread *open_location(enum spool_stream_kind kind, uint64_t begin_time)
{
    if (recorder.phase != PHASE_RECORDING)
        return NULL;

    struct tprof_thread *location = spare_locations;

    if (location != NULL)
        spare_locations = location->next;
    else
        location = tprof_alloc(sizeof *location);
    if (location == NULL || recorder.header->streams == SPOOL_MAX_STREAMS) {
        storage_stop(SPOOL_STOP_ERROR, -ENOMEM);
        return NULL;
    }
    *location = (struct tprof_thread){
        .epoch = NEVER_CURRENT, .hook_epoch = NEVER_CURRENT, .next = open_locations};
    if (open_locations != NULL)
        open_locations->previous = location;
    open_locations = location;
    if (thread_grow_frames(location) &&
        stream_open(&location->stream, recorder.header->streams++, kind, begin_time))
        return location;
    release_location(location);
    return NULL;
}

static void measure(const struct tprof_thread *thread)
{
    struct spool_stream *header = thread->stream.header;
    /* The kernel's number for a thread's processor-time clock. */
    clockid_t clock = (clockid_t)(~header->tid << 3 | 6);
    struct timespec used = {0};

    if (header->tid == 0 || SYS(clock_gettime, clock, &used) != 0)
        return;
    header->cpu_ns = (uint64_t)used.tv_sec * 1000000000 + (uint64_t)used.tv_nsec;
    SYS(sched_getaffinity, header->tid, sizeof header->cpus, header->cpus);
}

void threads_measure(void)
{
    for (const struct tprof_thread *thread = open_locations; thread != NULL; thread = thread->next)
        measure(thread);
}

/* Needs the lock. */
static void close_location(struct tprof_thread *location)
{
    measure(location);
    stream_close(&location->stream, recorder_now());
    release_location(location);
}

/* Asks to be called again, so that it runs after the program's own destructors. The last round is
 * left to the sanitizers. */
static void end_thread(void *unused)
{
    if (++self.destructor_rounds < PTHREAD_DESTRUCTOR_ITERATIONS - 1) {
        pthread_setspecific(end_key, unused);
        return;
    }
    self.guard = 0;
    if (self.own == NULL || LOAD(epoch.value) == 0)
        return;
    if (thread_current(0) != NULL)
        metrics_record_counters(self.own, recorder_now());
    observers_tell(OBSERVE_THREAD_END);
    recorder_lock();
    if (self.own->samples != NULL)
        close_location(self.own->samples);
    if (self.own == main_location)
        main_location = NULL;
    close_location(self.own);
    self = (struct self){.thread = &placeholder, .has_ended = true};
    recorder_unlock();
}

void threads_start(void)
{
    has_end_key = pthread_key_create(&end_key, end_thread) == 0;
}

bool threads_open_main(uint64_t begin_time)
{
    main_location = open_location(SPOOL_THREAD, begin_time);
    if (main_location != NULL) {
        main_location->stream.header->tid = recorder.header->identity.pid;
        measure(main_location);
    }
    return main_location != NULL;
}

/* A wrapper that called fork still holds this thread's location, so it is emptied, not reused. */
void threads_forget(void)
{
    for (struct tprof_thread *thread = open_locations; thread != NULL; thread = thread->next) {
        stream_forget(&thread->stream);
        thread->epoch = thread->hook_epoch = NEVER_CURRENT;
    }
    open_locations = spare_locations = main_location = NULL;
    self = (struct self){.thread = &placeholder, .guard = self.guard};
}

void threads_trim(void)
{
    if (self.own == NULL)
        return;
    stream_trim(&self.own->stream);
    if (self.own->samples != NULL)
        stream_trim(&self.own->samples->stream);
}

static void begin_thread(void)
{
    uint32_t tid = (uint32_t)SYS(gettid, 0);
    uintptr_t outer = guard_enter();
    int saved = errno;

    recorder_lock();
    process_attach();
    self.own = tid == recorder.header->identity.pid ? main_location
                                                    : open_location(SPOOL_THREAD, recorder_now());
    if (self.own != NULL) {
        STORE(recorder.header->has_events, true);
        self.thread = self.own;
        self.own->stream.header->tid = tid;
        measure(self.own);
    }
    recorder_unlock();
    if (self.own != NULL && has_end_key)
        pthread_setspecific(end_key, &end_key);
    guard_leave(outer);
    if (self.own != NULL)
        observers_tell(OBSERVE_THREAD_BEGIN);
    errno = saved;
}

struct tprof_thread *thread_find(uint64_t events)
{
    if (self.is_held || self.has_ended)
        return NULL;
    if (self.guard != 0) {
        /* The recorder calls no hook itself, so this is a signal handler or an allocator. */
        if (self.own != NULL)
            tprof_lose(TPROF_LOSS_REENTRY, events);
        return NULL;
    }
    process_check();

    uint32_t current = LOAD(epoch.value);
    enum phase phase = LOAD(recorder.phase);

    if (self.own == NULL && (phase == PHASE_DETACHED || phase == PHASE_RECORDING) &&
        !tprof_in_vfork_child()) {
        begin_thread();
        current = LOAD(epoch.value);
        phase = LOAD(recorder.phase);
    }
    if (phase == PHASE_STOPPED && !tprof_is_paused()) {
        if (self.own != NULL)
            self.own->stream.header->lost += events;
        else
            tprof_lose(TPROF_LOSS_STOPPED, events);
    }
    if (phase != PHASE_RECORDING || self.own == NULL)
        return NULL;
    if (!tprof_is_paused() && self.own->unrecorded == 0 && !metrics_have_counters()) {
        self.own->epoch = current;
        self.own->hook_epoch = recorder.is_monotonic ? NEVER_CURRENT : current;
    }
    return self.own;
}

struct tprof_thread *tprof_thread(void)
{
    return thread_current(0);
}

uint32_t tprof_thread_number(const struct tprof_thread *thread)
{
    return thread->stream.number;
}

bool tprof_hold(void)
{
    if (self.is_held)
        return false;
    self.is_held = true;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    self.thread = &placeholder;
    return true;
}

void tprof_release(void)
{
    self.thread = self.own != NULL ? self.own : &placeholder;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    self.is_held = false;
}

struct tprof_thread *tprof_samples_of(struct tprof_thread *thread)
{
    recorder_lock();
    if (thread->samples == NULL) {
        thread->samples = open_location(SPOOL_SAMPLES, recorder_now());
        if (thread->samples != NULL)
            thread->samples->stream.header->owner = thread->stream.number;
    }
    recorder_unlock();
    return thread->samples;
}

struct tprof_thread *tprof_device_queue(uint32_t device, const char *device_name,
                                        const char *queue_name)
{
    recorder_lock();
    process_attach();

    struct tprof_thread *queue = open_location(SPOOL_DEVICE, recorder.header->first.ticks);

    if (queue != NULL) {
        struct spool_stream *header = queue->stream.header;

        header->owner = device;
        snprintf(header->name, sizeof header->name, "%.170s%c%.100s", device_name, 0, queue_name);
    }
    recorder_unlock();
    return queue;
}
