#include "omp/posix/registry.h"
#include "libtrace/adapter.h"

#include <sched.h>
#include <stdatomic.h>

#define BUCKET_BITS 10

/* It is free once both sides have arrived and its handle is no longer registered. A thread that
 * nobody joins stays registered until its handle is reused. */
struct launch {
    struct thread_start start;
    pthread_t handle;
    struct launch *next;
    int arrivals;
    bool is_registered;
};

static struct registry {
    struct launch *buckets[1 << BUCKET_BITS];
    struct launch *free;
    uint64_t count;
    atomic_bool is_locked; /* no mutex, which may be a wrapper */
} registry;

static void forget_parent(void)
{
    registry = (struct registry){0};
}

static void observe_forks(void)
{
    pthread_atfork(NULL, NULL, forget_parent);
}

static void lock(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, observe_forks);
    while (atomic_exchange(&registry.is_locked, true))
        sched_yield();
}

static void unlock(void)
{
    atomic_store(&registry.is_locked, false);
}

static void free_if_unused(struct launch *launch)
{
    if (launch->arrivals == 2 && !launch->is_registered) {
        launch->next = registry.free;
        registry.free = launch;
    }
}

/* The link that points to the handle's entry, or the end of its chain. */
static struct launch **find_link(pthread_t handle)
{
    uint64_t hash = (uint64_t)handle * UINT64_C(0x9e3779b97f4a7c15);
    struct launch **link = &registry.buckets[hash >> (64 - BUCKET_BITS)];

    while (*link != NULL && !pthread_equal((*link)->handle, handle))
        link = &(*link)->next;
    return link;
}

static void unregister(struct launch **link)
{
    struct launch *launch = *link;

    *link = launch->next;
    launch->is_registered = false;
    free_if_unused(launch);
}

struct launch *launch_prepare(struct thread_start *start)
{
    struct launch *launch;

    lock();
    launch = registry.free;
    if (launch != NULL)
        registry.free = launch->next;
    start->number = start->is_recorded ? ++registry.count : 0;
    unlock();
    if (launch == NULL)
        launch = tprof_alloc(sizeof *launch);
    if (launch != NULL)
        *launch = (struct launch){.start = *start};
    return launch;
}

void launch_cancel(struct launch *launch)
{
    lock();
    launch->arrivals = 2;
    free_if_unused(launch);
    unlock();
}

struct thread_start launch_arrive(struct launch *launch, const pthread_t *handle)
{
    struct thread_start start = launch->start;

    lock();
    if (++launch->arrivals == 1) {
        struct launch **link = find_link(*handle);

        if (*link != NULL)
            unregister(link);
        launch->handle = *handle;
        launch->is_registered = true;
        launch->next = *link;
        *link = launch;
    }
    free_if_unused(launch);
    unlock();
    return start;
}

uint64_t registry_find(pthread_t handle)
{
    const struct launch *launch;
    uint64_t number;

    lock();
    launch = *find_link(handle);
    number = launch != NULL ? launch->start.number : 0;
    unlock();
    return number;
}

void registry_remove(pthread_t handle, uint64_t number)
{
    struct launch **link;

    lock();
    link = find_link(handle);
    if (*link != NULL && (*link)->start.number == number)
        unregister(link);
    unlock();
}
