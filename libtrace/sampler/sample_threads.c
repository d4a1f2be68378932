#include "libtrace/sampler/sample_threads.h"

#include "common/base/sys.h"

/* An entry never leaves the list, so the list can be walked without a lock. */
static struct sampled_thread *threads;
static bool are_stopped;

struct sampled_thread *sampled_thread_new(void)
{
    struct sampled_thread *thread = __atomic_load_n(&threads, __ATOMIC_SEQ_CST);

    for (; thread != NULL; thread = thread->next)
        if (!__atomic_load_n(&thread->is_taken, __ATOMIC_RELAXED) &&
            !__atomic_exchange_n(&thread->is_taken, true, __ATOMIC_ACQUIRE))
            return thread;
    thread = tprof_alloc(sizeof *thread);
    if (thread == NULL)
        return NULL;
    thread->is_taken = true;
    while (!__atomic_compare_exchange_n(&threads, &thread->next, thread, true, __ATOMIC_SEQ_CST,
                                        __ATOMIC_SEQ_CST))
        continue;
    return thread;
}

void sampled_thread_free(struct sampled_thread *thread)
{
    __atomic_store_n(&thread->is_taken, false, __ATOMIC_RELEASE);
}

static void lock(struct sampled_thread *thread)
{
    while (__atomic_exchange_n(&thread->is_locked, true, __ATOMIC_SEQ_CST))
        SYS(nanosleep, &(struct timespec){.tv_nsec = 50000}, NULL);
}

static void unlock(struct sampled_thread *thread)
{
    __atomic_store_n(&thread->is_locked, false, __ATOMIC_RELEASE);
}

void sampled_thread_stop(struct sampled_thread *thread, void *unused)
{
    (void)unused;
    source_stop(&thread->alarm);
    if (thread->location != NULL)
        sample_timer_stop(&thread->timer);
    thread->location = NULL;
}

void sampled_thread_work(struct sampled_thread *thread,
                         void (*work)(struct sampled_thread *, void *), void *argument)
{
    lock(thread);
    (__atomic_load_n(&are_stopped, __ATOMIC_SEQ_CST) ? sampled_thread_stop : work)(thread,
                                                                                   argument);
    unlock(thread);
}

void sampled_threads_stop(void)
{
    __atomic_store_n(&are_stopped, true, __ATOMIC_SEQ_CST);
    for (struct sampled_thread *thread = __atomic_load_n(&threads, __ATOMIC_SEQ_CST);
         thread != NULL; thread = thread->next)
        sampled_thread_work(thread, sampled_thread_stop, NULL);
}

void sampled_threads_forget(void)
{
    threads = NULL;
}
