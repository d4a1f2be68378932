#include "omp/posix/registry.h"
#include "libtrace/adapter.h"

#include <sched.h>
#include <stdatomic.h>

#define BUCKET_BITS 10

/* An entry is free once both the parent and the new thread have called registry_arrive, and its
 * handle is no longer registered. A thread that nobody joins stays registered until its handle is
 * reused. */
struct thread_entry {
    struct thread_start start;
    pthread_t handle;
    struct thread_entry *next;
    int arrivals;
    bool is_registered;
};

static struct registry {
    struct thread_entry *buckets[1 << BUCKET_BITS];
    struct thread_entry *free;
    uint64_t count;
    atomic_bool is_locked; /* not a mutex, whose functions may be wrapped */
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

static void free_if_unused(struct thread_entry *entry)
{
    if (entry->arrivals == 2 && !entry->is_registered) {
        entry->next = registry.free;
        registry.free = entry;
    }
}

/* The link that points to the handle's entry, or the end of its chain. */
static struct thread_entry **find_link(pthread_t handle)
{
    uint64_t hash = (uint64_t)handle * UINT64_C(0x9e3779b97f4a7c15);
    struct thread_entry **link = &registry.buckets[hash >> (64 - BUCKET_BITS)];

    while (*link != NULL && !pthread_equal((*link)->handle, handle))
        link = &(*link)->next;
    return link;
}

static void unregister(struct thread_entry **link)
{
    struct thread_entry *entry = *link;

    *link = entry->next;
    entry->is_registered = false;
    free_if_unused(entry);
}

struct thread_entry *registry_prepare(struct thread_start *start)
{
    struct thread_entry *entry;

    lock();
    entry = registry.free;
    if (entry != NULL)
        registry.free = entry->next;
    start->number = start->is_recorded ? ++registry.count : 0;
    unlock();
    if (entry == NULL)
        entry = tprof_alloc(sizeof *entry);
    if (entry != NULL)
        *entry = (struct thread_entry){.start = *start};
    return entry;
}

void registry_cancel(struct thread_entry *entry)
{
    lock();
    entry->arrivals = 2;
    free_if_unused(entry);
    unlock();
}

struct thread_start registry_arrive(struct thread_entry *entry, const pthread_t *handle)
{
    struct thread_start start = entry->start;

    lock();
    if (++entry->arrivals == 1) {
        struct thread_entry **link = find_link(*handle);

        if (*link != NULL)
            unregister(link);
        entry->handle = *handle;
        entry->is_registered = true;
        entry->next = *link;
        *link = entry;
    }
    free_if_unused(entry);
    unlock();
    return start;
}

uint64_t registry_find(pthread_t handle)
{
    const struct thread_entry *entry;
    uint64_t number;

    lock();
    entry = *find_link(handle);
    number = entry != NULL ? entry->start.number : 0;
    unlock();
    return number;
}

void registry_remove(pthread_t handle, uint64_t number)
{
    struct thread_entry **link;

    lock();
    link = find_link(handle);
    if (*link != NULL && (*link)->start.number == number)
        unregister(link);
    unlock();
}
