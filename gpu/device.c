#include "gpu/device.h"

#include "gpu/lanes.h"
#include "gpu/watcher.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <utlist.h>

/* A queue that may run its commands in any order must be searched to its end. With more than so
 * many, that is left to the watcher, or n waits would take n * n polls. */
#define SHORT_QUEUE 64
/* Memory that the watcher frees contends with the thread that goes on submitting, so that thread
 * collects after so many commands without a wait. */
#define OWN_BATCH 256
#define PATIENCE_NS 50000000

struct pending {
    struct pending *prev, *next;
    void *ticket;
    struct device_command command;
    struct device_times device;
    struct host_times host;
};

struct device_queue {
    const struct device_api *api;
    bool is_in_order;

    /* Under `lock`. */
    struct pending *submitted;
    bool is_active, has_ended;
    struct device_queue *prev, *next;

    /* Under `collecting`. */
    struct pending *polled; /* older than those in `submitted` */
    size_t left_over;       /* in `polled` after the last search */
    struct lanes lanes;
    unsigned forks; /* before its lanes were opened */
};

struct known_device {
    struct known_device *next;
    const void *key;
    struct device device;
};

/* `lock` is short, and is never held during a call of the API. `collecting` is taken first. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t collecting = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static struct known_device *devices;
static struct device_queue *active; /* those with commands, or with locations to give up */
static uint64_t unfinished, untimed;
static unsigned forks;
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

static int by_start(const struct pending *a, const struct pending *b)
{
    return (a->device.start > b->device.start) - (a->device.start < b->device.start);
}

static void retire(const struct device_queue *queue, struct pending *pending)
{
    __atomic_sub_fetch(&unfinished, 1, __ATOMIC_RELAXED);
    queue->api->release(pending->ticket);
    free(pending);
}

/* Takes the commands that have run out of `polled`. */
static struct pending *take_ended(struct device_queue *queue)
{
    struct pending *ended = NULL, *pending, *later;

    queue->left_over = 0;
    DL_FOREACH_SAFE(queue->polled, pending, later)
    {
        enum ticket_state state = queue->api->poll(pending->ticket, &pending->device);

        if (state == TICKET_PENDING) {
            if (queue->is_in_order)
                break;
            queue->left_over++;
            continue;
        }
        DL_DELETE(queue->polled, pending);
        if (state == TICKET_TIMED && pending->device.start != 0 &&
            pending->device.start <= pending->device.end) {
            DL_APPEND(ended, pending);
        } else {
            __atomic_add_fetch(&untimed, 1, __ATOMIC_RELAXED);
            retire(queue, pending);
        }
    }
    return ended;
}

static void collect_queue(struct device_queue *queue)
{
    struct pending *ended = take_ended(queue), *pending, *later;
    uint64_t seen = tprof_now();

    if (!queue->is_in_order)
        DL_SORT(ended, by_start);
    DL_FOREACH_SAFE(ended, pending, later)
    {
        pending->host.seen = seen;
        lanes_record(&queue->lanes, &pending->command, pending->device, pending->host);
        retire(queue, pending);
    }
}

/* Needs `collecting`. Only this takes queues off the list, so it may let go of the lock. */
static void collect(bool is_thorough)
{
    pthread_mutex_lock(&lock);
    for (struct device_queue *queue = active, *next; queue != NULL; queue = next) {
        bool has_ended = queue->has_ended;

        DL_CONCAT(queue->polled, queue->submitted);
        queue->submitted = NULL;
        pthread_mutex_unlock(&lock);
        if (queue->forks != forks)
            queue->lanes = (struct lanes){.device = queue->lanes.device};
        queue->forks = forks;
        if (is_thorough || queue->left_over <= SHORT_QUEUE)
            collect_queue(queue);
        if (has_ended && queue->polled == NULL)
            lanes_give_up(&queue->lanes);
        pthread_mutex_lock(&lock);
        next = queue->next;
        if (queue->polled == NULL && queue->submitted == NULL && queue->has_ended == has_ended) {
            DL_DELETE(active, queue);
            queue->is_active = false;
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
    limit.tv_sec += (limit.tv_nsec + PATIENCE_NS) / 1000000000;
    limit.tv_nsec = (limit.tv_nsec + PATIENCE_NS) % 1000000000;
    return pthread_mutex_timedlock(&collecting, &limit) == 0;
}

static void collect_and_look(bool is_thorough, void (*look)(void *data), void *data)
{
    int saved = errno;
    bool is_collecting = begin_collecting();

    if (is_collecting)
        collect(is_thorough);
    errno = saved;
    if (look != NULL) {
        is_inspecting = is_collecting;
        look(data);
        is_inspecting = false;
    }
    if (is_collecting)
        pthread_mutex_unlock(&collecting);
}

void device_collect(void)
{
    submitted_since_wait = 0;
    collect_and_look(false, NULL, NULL);
}

void device_inspect(void (*look)(void *data), void *data)
{
    collect_and_look(true, look, data);
}

bool device_holds(const void *ticket)
{
    struct pending *found = NULL;

    pthread_mutex_lock(&lock);
    for (struct device_queue *queue = active; queue != NULL && found == NULL; queue = queue->next) {
        DL_SEARCH_SCALAR(queue->submitted, found, ticket, ticket);
        if (found == NULL && is_inspecting)
            DL_SEARCH_SCALAR(queue->polled, found, ticket, ticket);
    }
    pthread_mutex_unlock(&lock);
    return found != NULL;
}

static bool collect_all(void)
{
    collect_and_look(true, NULL, NULL);
    return __atomic_load_n(&unfinished, __ATOMIC_RELAXED) > 0;
}

/* A program may end in a signal handler, so this leaves the runtime's functions to the watcher. */
static void collect_last(void)
{
    if (__atomic_load_n(&unfinished, __ATOMIC_RELAXED) > 0)
        watcher_hurry();
}

/* The runtime must not be called once its own destructors have run, which are next. */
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
    }
    active = NULL;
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
    struct device_queue *queue = tprof_alloc(sizeof *queue);

    tprof_keep_process();
    pthread_once(&once, start);
    if (queue == NULL)
        return NULL;
    queue->api = api;
    queue->is_in_order = is_in_order;
    pthread_mutex_lock(&lock);
    queue->lanes.device = find_device(device, device_name);
    pthread_mutex_unlock(&lock);
    return queue->lanes.device != NULL ? queue : NULL;
}

void device_queue_end(struct device_queue *queue)
{
    pthread_mutex_lock(&lock);
    queue->has_ended = true;
    activate(queue);
    pthread_mutex_unlock(&lock);
}

void device_submit(struct device_queue *queue, const struct device_command *command, void *ticket,
                   uint64_t called, uint64_t returned)
{
    struct pending *pending = malloc(sizeof *pending);

    if (pending == NULL) {
        tprof_lose(TPROF_LOSS_LIMIT, 2);
        queue->api->release(ticket);
        return;
    }
    *pending = (struct pending){.ticket = ticket, .command = *command, .host = {called, returned}};
    __atomic_add_fetch(&unfinished, 1, __ATOMIC_RELAXED);
    pthread_mutex_lock(&lock);
    DL_APPEND(queue->submitted, pending);
    queue->has_ended = false;
    activate(queue);
    pthread_mutex_unlock(&lock);
    watcher_start(collect_all);
    if (++submitted_since_wait % OWN_BATCH == 0 && pthread_mutex_trylock(&collecting) == 0) {
        collect(false);
        pthread_mutex_unlock(&collecting);
    }
}
