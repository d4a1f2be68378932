#include "libtrace/record/recorder.h"

#include "common/base/sys.h"

#include <signal.h>
#include <string.h>
#include <sys/mman.h>

#define ARENA_SIZE ((size_t)64 * 1024)

struct recorder recorder;
struct epoch epoch;

static bool is_locked;
static TPROF_THREAD_LOCAL struct {
    int depth, saved_errno;
    uint64_t saved_mask;
} holder;

void recorder_new_epoch(void)
{
    static uint32_t latest;

    STORE(epoch.value, ++latest);
}

uint64_t signals_block(void)
{
    uint64_t all = UINT64_MAX, before = 0;

    SYS(rt_sigprocmask, SIG_BLOCK, &all, &before, sizeof all);
    return before;
}

void signals_restore(uint64_t mask)
{
    SYS(rt_sigprocmask, SIG_SETMASK, &mask, NULL, sizeof mask);
}

void recorder_lock(void)
{
    if (holder.depth > 0) {
        holder.depth++;
        return;
    }

    uint64_t mask = signals_block();

    for (int tries = 0; __atomic_exchange_n(&is_locked, true, __ATOMIC_ACQUIRE); tries++)
        if (tries > 200)
            SYS(nanosleep, &(struct timespec){.tv_nsec = 20000}, NULL);
    holder.depth = 1;
    holder.saved_mask = mask;
    holder.saved_errno = errno;
}

void recorder_unlock(void)
{
    if (--holder.depth > 0)
        return;
    errno = holder.saved_errno;
    STORE(is_locked, false);
    signals_restore(holder.saved_mask);
}

void recorder_reset_lock_after_fork(void)
{
    is_locked = holder.depth > 0;
}

void *pages_new(size_t size)
{
    int saved = errno;
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    errno = saved;
    return pages == MAP_FAILED ? NULL : pages;
}

void *pages_resize(void *pages, size_t old_size, size_t size)
{
    void *grown = pages_new(size);

    if (grown != NULL && pages != NULL) {
        memcpy(grown, pages, old_size);
        pages_free(pages, old_size);
    }
    return grown;
}

void pages_free(void *pages, size_t size)
{
    int saved = errno;

    if (pages != NULL)
        munmap(pages, size);
    errno = saved;
}

void *tprof_alloc(size_t size)
{
    static char *next;
    static size_t left;
    void *memory = NULL;

    if (size > ARENA_SIZE / 4)
        return pages_new(size);
    size = (size + 15) & ~(size_t)15;
    recorder_lock();
    if (size > left) {
        left = 0;
        next = pages_new(ARENA_SIZE);
        left = next != NULL ? ARENA_SIZE : 0;
    }
    if (size <= left) {
        memory = next;
        left -= size;
        next += size;
    }
    recorder_unlock();
    return memory;
}

uint64_t tprof_now(void)
{
    tprof_settings();
    return recorder_now();
}
