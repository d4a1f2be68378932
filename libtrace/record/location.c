#include "libtrace/record/location.h"

#include "common/base/sys.h"
#include "common/format/clock.h"
#include "common/format/core.h"
#include "libtrace/record/allocator.h"
#include "libtrace/record/definitions.h"
#include "libtrace/record/lock.h"
#include "libtrace/record/process_files.h"
#include "libtrace/record/result_paths.h"
#include "libtrace/record/signal_mask.h"
#include "libtrace/record/stop.h"

#include <inttypes.h>
#include <string.h>
#include <sys/prctl.h>

#define FIRST_FRAMES 100
#define FIRST_REGIONS 256
#define SHARED_NAME "Successive threads"

static struct tprof_thread *open_locations, *vacant_locations, *free_locations;

static size_t frame_capacity(const struct tprof_thread *location)
{
    return location->frames != NULL ? (size_t)(location->last_frame - location->frames) + 1 : 0;
}

/* Signals are blocked, so that no handler can jump away while some pointers are the old ones. */
bool location_grow_frames(struct tprof_thread *location)
{
    size_t old = frame_capacity(location), capacity = old > 0 ? 2 * old : FIRST_FRAMES;
    size_t depth = old > 0 ? (size_t)(location->top - location->frames) : 0;
    uint64_t mask = signals_block();
    struct frame *frames =
        pages_resize(location->frames, old * sizeof *frames, capacity * sizeof *frames);

    if (frames != NULL) {
        frames[0].stack_pointer = UINTPTR_MAX;
        location->frames = frames;
        location->top = frames + depth;
        location->last_frame = frames + capacity - 1;
    } else {
        stop_recording(-ENOMEM);
    }
    signals_restore(mask);
    return frames != NULL;
}

bool location_grow_recent_calls(struct tprof_thread *location, uint32_t region)
{
    uint32_t count = region < FIRST_REGIONS ? FIRST_REGIONS : 2 * region;
    uint64_t mask = signals_block();
    struct recent_calls *recent = pages_resize(
        location->recent_calls, location->region_capacity * sizeof *recent, count * sizeof *recent);

    if (recent != NULL) {
        location->recent_calls = recent;
        location->region_capacity = count;
    } else {
        stop_recording(-ENOMEM);
    }
    signals_restore(mask);
    return recent != NULL;
}

static void list_as_open(struct tprof_thread *location)
{
    location->next = open_locations;
    if (open_locations != NULL)
        open_locations->previous = location;
    open_locations = location;
}

static void unlist(const struct tprof_thread *location)
{
    *(location->previous != NULL ? &location->previous->next : &open_locations) = location->next;
    if (location->next != NULL)
        location->next->previous = location->previous;
}

static void free_location(struct tprof_thread *location)
{
    unlist(location);
    pages_free(location->frames, frame_capacity(location) * sizeof *location->frames);
    pages_free(location->recent_calls, location->region_capacity * sizeof *location->recent_calls);
    *location = (struct tprof_thread){.next = free_locations};
    free_locations = location;
}

struct tprof_thread *location_open(enum spool_stream_kind kind, uint64_t begin_time)
{
    if (recorder.phase != PHASE_RECORDING)
        return NULL;

    struct tprof_thread *location = free_locations;

    if (location != NULL)
        free_locations = location->next;
    else
        location = tprof_alloc(sizeof *location);
    if (location == NULL || recorder.header->streams == SPOOL_MAX_STREAMS) {
        stop_recording(-ENOMEM);
        return NULL;
    }
    *location = (struct tprof_thread){.epoch = NEVER_CURRENT, .hook_epoch = NEVER_CURRENT};
    list_as_open(location);
    if (location_grow_frames(location) &&
        stream_open(&location->stream, recorder.header->streams++, kind, begin_time))
        return location;
    free_location(location);
    return NULL;
}

/* A thread inherits its maker's name, which is the program's unless some thread has set one. */
static void store_name(struct spool_stream *header, const char *name)
{
    size_t length = strcspn(name, "\n");

    if (length == strlen(recorder.program_name) && memcmp(name, recorder.program_name, length) == 0)
        length = 0;
    memcpy(header->name, name, length);
    header->name[length] = '\0';
}

static void read_name(struct spool_stream *header)
{
    static char path[48], name[THREAD_NAME_SIZE + 1];

    if (header->tid == (uint32_t)SYS(gettid, 0)
            ? SYS(prctl, PR_GET_NAME, name) == 0
            : sys_read_text(PRINT_INTO(path, "/proc/self/task/%" PRIu32 "/comm", header->tid), name,
                            sizeof name) > 0)
        store_name(header, name);
}

/* The list starts with the newest thread, which is the one that is usually named. */
void location_rename(clockid_t thread_clock, const char *name)
{
    const struct tprof_thread *location = open_locations;

    while (location != NULL && clock_of_thread(location->stream.header->tid) != thread_clock)
        location = location->next;
    if (location != NULL && location->stream.header->kind == SPOOL_THREAD &&
        location->predecessor_end == 0)
        store_name(location->stream.header, name);
}

void location_measure(const struct tprof_thread *location)
{
    struct spool_stream *header = location->stream.header;
    struct timespec used = {0};

    if (header->tid == 0 || SYS(clock_gettime, clock_of_thread(header->tid), &used) != 0)
        return;
    header->cpu_ns = location->earlier_cpu_ns + clock_ns_of(used);
    SYS(sched_getaffinity, header->tid, sizeof header->cpus, header->cpus);
    if (location->predecessor_end == 0)
        read_name(header);
}

void locations_measure(void)
{
    for (const struct tprof_thread *location = open_locations; location != NULL;
         location = location->next)
        location_measure(location);
}

void location_close(struct tprof_thread *location)
{
    location_measure(location);
    stream_close(&location->stream, recorder_now());
    free_location(location);
}

void location_vacate(struct tprof_thread *location, uint64_t end_time)
{
    location_measure(location);
    unlist(location);
    location->stream.header->pending_since = 0;
    STORE(location->stream.header->end_time, end_time);
    location->next = vacant_locations;
    vacant_locations = location;
}

static void mark_as_shared(const struct stream *stream)
{
    define(SPOOL_SHARED_STREAM, &stream->number, sizeof stream->number, NULL, 0);
    memcpy(stream->header->name, SHARED_NAME, sizeof SHARED_NAME);
    tprof_note("The program made so many threads that later ones share a row with those that had "
               "ended. Such a row is called \"" SHARED_NAME "\", and has the sums of them all.");
}

struct tprof_thread *location_take_vacant(void)
{
    struct tprof_thread *location = vacant_locations;

    if (location == NULL || recorder.phase != PHASE_RECORDING)
        return NULL;
    vacant_locations = location->next;
    if (location->predecessor_end == 0)
        mark_as_shared(&location->stream);
    pages_free(location->recent_calls, location->region_capacity * sizeof *location->recent_calls);
    *location = (struct tprof_thread){.epoch = NEVER_CURRENT,
                                      .hook_epoch = NEVER_CURRENT,
                                      .stream = location->stream,
                                      .top = location->frames,
                                      .last_frame = location->last_frame,
                                      .frames = location->frames,
                                      .predecessor_end = location->stream.header->end_time,
                                      .earlier_cpu_ns = location->stream.header->cpu_ns,
                                      .openmp_state = location->openmp_state,
                                      .samples = location->samples};
    STORE(location->stream.header->end_time, 0);
    list_as_open(location);
    return location;
}

static void forget_list(struct tprof_thread *location)
{
    for (; location != NULL; location = location->next) {
        stream_forget(&location->stream);
        location->epoch = location->hook_epoch = NEVER_CURRENT;
    }
}

/* A wrapper that called fork still holds a pointer to its thread's location, so the locations are
 * emptied but never reused. */
void locations_forget(void)
{
    forget_list(open_locations);
    forget_list(vacant_locations);
    open_locations = vacant_locations = free_locations = NULL;
}

uint32_t tprof_thread_number(const struct tprof_thread *thread)
{
    return thread->stream.number;
}

uint64_t tprof_predecessor_end(const struct tprof_thread *thread)
{
    return thread->predecessor_end;
}

void **tprof_openmp_state(struct tprof_thread *thread)
{
    return &thread->openmp_state;
}

struct tprof_thread *tprof_samples_of(struct tprof_thread *thread)
{
    recorder_lock();
    if (thread->samples == NULL) {
        thread->samples = location_open(SPOOL_SAMPLES, recorder_now());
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
    process_open_files();

    struct tprof_thread *queue = location_open(SPOOL_DEVICE, recorder.header->first.ticks);

    if (queue != NULL) {
        struct spool_stream *header = queue->stream.header;

        header->owner = device;
        snprintf(header->name, sizeof header->name, "%.170s%c%.100s", device_name, 0, queue_name);
    }
    recorder_unlock();
    return queue;
}
