#include "omp/posix/registry.h"
#include "common/base/sys.h"
#include "libtrace/adapter.h"

#include <stdatomic.h>

#define FIRST_BUCKET_BITS 8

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
    struct thread_entry **buckets; /* NULL before the first thread */
    unsigned bucket_bits;
    size_t registered;
    struct thread_entry *free;
    uint64_t count;
    atomic_bool has_late_join;
    atomic_bool is_locked; /* not a mutex, whose functions may be wrapped */
} registry;

static void forget_parent(void)
{
    registry = (struct registry){0};
}

/* A new thread gets here before ThreadSanitizer knows it, if that is linked into the program. Its
 * versions of the C library's functions may crash then, so this calls none. */
static void lock(void)
{
    while (atomic_exchange(&registry.is_locked, true))
        SYS(sched_yield, 0);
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
    struct thread_entry **link = &registry.buckets[hash >> (64 - registry.bucket_bits)];

    while (*link != NULL && !pthread_equal((*link)->handle, handle))
        link = &(*link)->next;
    return link;
}

static void unregister(struct thread_entry **link)
{
    struct thread_entry *entry = *link;

    *link = entry->next;
    entry->is_registered = false;
    registry.registered--;
    free_if_unused(entry);
}

/* Returns false if there are no buckets and no memory for them. The lock is dropped while they are
 * allocated, since that may take long. */
static bool make_room(void)
{
    size_t old_count = registry.buckets != NULL ? (size_t)1 << registry.bucket_bits : 0;
    unsigned bits = old_count > 0 ? registry.bucket_bits + 2 : FIRST_BUCKET_BITS;
    struct thread_entry **old = registry.buckets, **larger;

    if (registry.registered < old_count)
        return true;
    unlock();
    larger = tprof_alloc(sizeof(struct thread_entry *) << bits);
    lock();
    if (larger == NULL || registry.buckets != old)
        return registry.buckets != NULL;
    registry.buckets = larger;
    registry.bucket_bits = bits;
    for (size_t i = 0; i < old_count; i++) {
        for (struct thread_entry *entry = old[i], *next; entry != NULL; entry = next) {
            next = entry->next;
            entry->next = NULL;
            *find_link(entry->handle) = entry;
        }
    }
    return true;
}

struct thread_entry *registry_prepare(struct thread_start *start)
{
    static atomic_flag observes_forks = ATOMIC_FLAG_INIT;
    struct thread_entry *entry;

    if (!atomic_flag_test_and_set(&observes_forks))
        pthread_atfork(NULL, NULL, forget_parent);
    lock();
    if (!make_room()) {
        unlock();
        return NULL;
    }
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
        registry.registered++;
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
    entry = registry.buckets != NULL ? *find_link(handle) : NULL;
    number = entry != NULL ? entry->start.number : 0;
    unlock();
    return number;
}

bool registry_note_late_join(void)
{
    return !atomic_exchange(&registry.has_late_join, true);
}

void registry_remove(pthread_t handle, uint64_t number)
{
    struct thread_entry **link;

    lock();
    link = registry.buckets != NULL ? find_link(handle) : NULL;
    if (link != NULL && *link != NULL && (*link)->start.number == number)
        unregister(link);
    unlock();
}
