#include "gpu/device.h"

#include "gpu/lanes.h"
#include "gpu/ranges.h"
#include "gpu/watcher.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <utlist.h>

/* A queue that may run its commands in any order must be searched to its end. If more than this
 * many are pending, that is left to the watcher, since n waits would otherwise take n * n polls. */
#define SHORT_QUEUE 64
/* When the watcher frees memory, it contends with the thread that goes on submitting. So that
 * thread collects by itself after this many commands without a wait. */
#define COLLECT_EVERY 256
#define LOCK_TIMEOUT_NS 50000000
/* A wait of the program looks at no more queues than this, and leaves the rest to the next wait. */
#define FEW_QUEUES 16

enum reach {
    SOME_QUEUES,
    ALL_QUEUES,
    ALL_COMMANDS, /* also those of long queues that may run them in any order */
};

struct pending_command {
    struct pending_command *prev, *next;
    void *event;
    struct device_command command;
    struct device_times device;
    struct host_times host;
};

struct device_queue {
    const struct device_api *api;
    bool is_in_order;

    /* Under `lock`. */
    struct pending_command *submitted;
    bool is_active, has_ended, is_given_up;
    struct device_queue *prev, *next;

    /* Under `collecting`. */
    struct pending_command *polled; /* these are older than those in `submitted` */
    size_t left_over;               /* how many stayed in `polled` after the last search */
    struct lanes lanes;
    unsigned forks; /* the process's count of forks when the lanes were opened */
};

struct known_device {
    struct known_device *next;
    const void *key;
    struct device device;
};

/* `lock` is held only briefly, and never during a call of the API. A thread that needs both takes
 * `collecting` first. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t collecting = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static struct known_device *devices;
static struct device_queue *active; /* the queues with commands, or with lanes to release */
static uint64_t unfinished, untimed;
static unsigned forks;
/* The events of all pending commands, but only once device_holds has been called. The flag is set
 * under both locks. */
static struct ranges held_events = RANGES_EMPTY;
static bool lists_held_events;
static TPROF_THREAD_LOCAL bool is_inspecting;
static TPROF_THREAD_LOCAL unsigned submitted_since_wait;

/* Needs the lock. */
static struct device *find_device(const void *key, const char *name)
{
    struct known_device *known;

    LL_SEARCH_SCALAR(devices, known, key, key);
    if (known == NULL && (known = tprof_alloc(sizeof *known)) != NULL) {
        known->key = key;
        known->device.number = devices != NULL ? devices->device.number + 1 : 0;
        snprintf(known->device.name, sizeof known->device.name, "%s", name);
        LL_PREPEND(devices, known);
    }
    return known != NULL ? &known->device : NULL;
}

/* Needs the lock. */
static void activate(struct device_queue *queue)
{
    if (!queue->is_active)
        DL_APPEND(active, queue);
    queue->is_active = true;
}

static int by_start(const struct pending_command *a, const struct pending_command *b)
{
    return (a->device.start > b->device.start) - (a->device.start < b->device.start);
}

static void release_command(const struct device_queue *queue, struct pending_command *pending)
{
    __atomic_sub_fetch(&unfinished, 1, __ATOMIC_RELAXED);
    if (lists_held_events)
        ranges_take(&held_events, pending->event);
    queue->api->release(pending->event);
    free(pending);
}

/* Takes the commands that have run out of `polled`. */
static struct pending_command *take_ended(struct device_queue *queue)
{
    struct pending_command *ended = NULL, *pending, *later;

    queue->left_over = 0;
    DL_FOREACH_SAFE(queue->polled, pending, later)
    {
        enum event_state state = queue->api->poll(pending->event, &pending->device);

        if (state == EVENT_PENDING) {
            if (queue->is_in_order)
                break;
            queue->left_over++;
            continue;
        }
        DL_DELETE(queue->polled, pending);
        if (state == EVENT_TIMED && pending->device.start != 0 &&
            pending->device.start <= pending->device.end) {
            DL_APPEND(ended, pending);
        } else {
            __atomic_add_fetch(&untimed, 1, __ATOMIC_RELAXED);
            release_command(queue, pending);
        }
    }
    return ended;
}

static void collect_queue(struct device_queue *queue)
{
    struct pending_command *ended = take_ended(queue), *pending, *later;
    uint64_t seen = tprof_now();

    if (!queue->is_in_order)
        DL_SORT(ended, by_start);
    DL_FOREACH_SAFE(ended, pending, later)
    {
        pending->host.seen = seen;
        lanes_record(&queue->lanes, &pending->command, pending->device, pending->host);
        release_command(queue, pending);
    }
}

/* Needs both locks. Moves the active queues before `first` to the end of the list. The `prev` of a
 * list's head is its tail, so those links form a ring and stay as they are. */
static void start_list_at(struct device_queue *first)
{
    active->prev->next = active;
    first->prev->next = NULL;
    active = first;
}

/* Needs `collecting`. No other function takes queues off the list, so this one may drop `lock`
 * while it walks the list. */
static void collect(enum reach reach)
{
    size_t visited = 0;

    pthread_mutex_lock(&lock);
    for (struct device_queue *queue = active, *next; queue != NULL; queue = next) {
        bool has_ended = queue->has_ended;

        DL_CONCAT(queue->polled, queue->submitted);
        queue->submitted = NULL;
        pthread_mutex_unlock(&lock);
        if (queue->forks != forks)
            queue->lanes = (struct lanes){.device = queue->lanes.device};
        queue->forks = forks;
        if (reach == ALL_COMMANDS || queue->left_over <= SHORT_QUEUE)
            collect_queue(queue);
        if (has_ended && queue->polled == NULL)
            lanes_release(&queue->lanes);
        pthread_mutex_lock(&lock);
        next = queue->next;
        if (queue->polled == NULL && queue->submitted == NULL && queue->has_ended == has_ended) {
            DL_DELETE(active, queue);
            queue->is_active = false;
            if (queue->is_given_up)
                free(queue);
        }
        if (reach == SOME_QUEUES && ++visited == FEW_QUEUES && next != NULL) {
            start_list_at(next);
            break;
        }
    }
    pthread_mutex_unlock(&lock);
}

/* A callback of the program may get here while the runtime holds a lock that the collecting thread
 * needs, or from within a release. So this gives up rather than wait for long. */
static bool begin_collecting(void)
{
    struct timespec limit;

    if (pthread_mutex_trylock(&collecting) == 0)
        return true;
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_sec += (limit.tv_nsec + LOCK_TIMEOUT_NS) / 1000000000;
    limit.tv_nsec = (limit.tv_nsec + LOCK_TIMEOUT_NS) % 1000000000;
    return pthread_mutex_timedlock(&collecting, &limit) == 0;
}

static void collect_and_inspect(enum reach reach, void (*inspect)(void *data), void *data)
{
    int saved = errno;
    bool is_collecting = begin_collecting();

    if (is_collecting)
        collect(reach);
    errno = saved;
    if (inspect != NULL) {
        is_inspecting = is_collecting;
        inspect(data);
        is_inspecting = false;
    }
    if (is_collecting)
        pthread_mutex_unlock(&collecting);
}

void device_collect(void)
{
    submitted_since_wait = 0;
    collect_and_inspect(SOME_QUEUES, NULL, NULL);
}

void device_collect_all_queues(void)
{
    collect_and_inspect(ALL_QUEUES, NULL, NULL);
}

void device_inspect(void (*inspect)(void *data), void *data)
{
    collect_and_inspect(SOME_QUEUES, inspect, data);
}

static void list_events(const struct pending_command *commands)
{
    for (const struct pending_command *pending = commands; pending != NULL; pending = pending->next)
        ranges_put(&held_events, pending->event, 1, true);
}

bool device_holds(const void *event)
{
    pthread_mutex_lock(&lock);
    for (struct device_queue *queue = active; !lists_held_events && is_inspecting && queue != NULL;
         queue = queue->next) {
        list_events(queue->submitted);
        list_events(queue->polled);
    }
    if (is_inspecting)
        lists_held_events = true;
    pthread_mutex_unlock(&lock);
    return ranges_get(&held_events, event);
}

static bool collect_all(void)
{
    collect_and_inspect(ALL_COMMANDS, NULL, NULL);
    return __atomic_load_n(&unfinished, __ATOMIC_RELAXED) > 0;
}

/* A program may end in a signal handler, so this leaves the runtime's functions to the watcher. */
static void collect_last(void)
{
    if (__atomic_load_n(&unfinished, __ATOMIC_RELAXED) > 0)
        watcher_run_now();
}

/* Runs at exit, before the runtime's own destructors, after which the runtime must not be
 * called. */
static void before_runtime_ends(void)
{
    collect_last();
    watcher_stop();
}

static void report_missing(void)
{
    collect_last();

    uint64_t left = __atomic_load_n(&unfinished, __ATOMIC_RELAXED);
    uint64_t failed = __atomic_load_n(&untimed, __ATOMIC_RELAXED);

    tprof_property(PROPERTY_DEVICE_UNFINISHED, "%" PRIu64, left);
    tprof_property(PROPERTY_DEVICE_UNTIMED, "%" PRIu64, failed);
    if (left + failed > 0)
        tprof_note("Some commands of a device have no times; tprof gpu says how many, and why.");
}

/* The parent's commands are not the child's, nor are its locations. */
static void forget_parent(void)
{
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    collecting = (pthread_mutex_t)PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
    for (struct device_queue *queue = active; queue != NULL; queue = queue->next) {
        queue->submitted = queue->polled = NULL;
        queue->is_active = false;
    }
    for (struct known_device *known = devices; known != NULL; known = known->next) {
        known->device.spare = NULL;
        known->device.queues = 0;
        known->device.busy.count = known->device.busy.known_from = 0;
    }
    active = NULL;
    held_events = (struct ranges)RANGES_EMPTY;
    unfinished = untimed = 0;
    forks++;
    watcher_forget();
}

static void start(void)
{
    static const struct tprof_observer observer = {
        .forked = forget_parent, .before_exec = report_missing, .process_end = report_missing};

    tprof_observe(&observer);
    atexit(before_runtime_ends);
}

struct device_queue *device_queue_new(const struct device_api *api, const void *device,
                                      const char *device_name, bool is_in_order)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    struct device_queue *queue = calloc(1, sizeof *queue);

    tprof_keep_process();
    pthread_once(&once, start);
    if (queue == NULL)
        return NULL;
    queue->api = api;
    queue->is_in_order = is_in_order;
    pthread_mutex_lock(&lock);
    queue->lanes.device = find_device(device, device_name);
    pthread_mutex_unlock(&lock);
    if (queue->lanes.device != NULL)
        return queue;
    free(queue);
    return NULL;
}

static void end_queue(struct device_queue *queue, bool is_given_up)
{
    pthread_mutex_lock(&lock);
    queue->has_ended = true;
    queue->is_given_up = is_given_up;
    activate(queue);
    pthread_mutex_unlock(&lock);
}

void device_queue_end(struct device_queue *queue)
{
    end_queue(queue, false);
}

void device_queue_free(struct device_queue *queue)
{
    end_queue(queue, true);
}

void device_submit(struct device_queue *queue, const struct device_command *command, void *event,
                   uint64_t called, uint64_t returned)
{
    struct pending_command *pending = malloc(sizeof *pending);

    if (pending == NULL) {
        tprof_lose(TPROF_LOSS_LIMIT, 2);
        queue->api->release(event);
        return;
    }
    *pending =
        (struct pending_command){.event = event, .command = *command, .host = {called, returned}};
    __atomic_add_fetch(&unfinished, 1, __ATOMIC_RELAXED);
    pthread_mutex_lock(&lock);
    DL_APPEND(queue->submitted, pending);
    if (lists_held_events)
        ranges_put(&held_events, event, 1, true);
    queue->has_ended = false;
    activate(queue);
    pthread_mutex_unlock(&lock);
    watcher_start(collect_all);
    if (++submitted_since_wait % COLLECT_EVERY == 0 && pthread_mutex_trylock(&collecting) == 0) {
        collect(SOME_QUEUES);
        pthread_mutex_unlock(&collecting);
    }
}
