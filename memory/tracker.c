#include "memory/tracker.h"

#include "libtrace/adapter.h"
#include "memory/heap.h"
#include "memory/history.h"
#include "memory/rate_limit.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* Once half the room for stacks is used, new ones are cut to this depth. */
#define SHORT_DEPTH 4
#define SUMS_AT_ONCE 16
#define SIZES_AT_ONCE 64
/* The state is renewed when what was stored since is twice its size, and this much more. */
#define RENEWAL_BYTES ((size_t)64 * 1024)
#define FIRST_DELAY 1000
#define LONGEST_DELAY 16000

/* A forked child finds all of this zeroed: unlocked, and with an empty heap of its own. */
static struct tracker {
    _Atomic bool is_locked;
    struct rate_limit size_limit, sums_limit;
    struct size_history history;
    uint64_t last_bytes; /* the heap's size before the change that is being made */
    size_t stored_bytes; /* of the definitions since the last renewal */
    bool is_renewing;
    struct size_outline outline;
    struct heap heap;
} * _Atomic tracker;

static _Atomic bool has_failed;
static TPROF_THREAD_LOCAL bool is_tracking;
TPROF_THREAD_LOCAL const void *tracker_last_block;

/* The lock is never held across a call of the recorder, the loader or the allocator, each of which
 * has locks of its own and may be the caller. A thread that finds it taken backs off for a while,
 * because moving the tracker's data from core to core at every call would cost more than the
 * wait. */
static void lock(void)
{
    for (unsigned delay = FIRST_DELAY;
         atomic_exchange_explicit(&tracker->is_locked, true, memory_order_acquire);) {
        if (delay > LONGEST_DELAY) {
            syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = 20000}, NULL);
            continue;
        }
        for (volatile unsigned turn = 0; turn < delay; turn++)
            continue;
        delay *= 4;
    }
}

static void unlock(void)
{
    atomic_store_explicit(&tracker->is_locked, false, memory_order_release);
}

/* Storing */

static void store_sums(void)
{
    struct heap_sums sums[SUMS_AT_ONCE];
    struct heap_totals totals;
    size_t count, stored = 0;

    /* The loop is bounded, since other threads may go on changing the sums. */
    do {
        lock();
        totals = tracker->heap.totals;
        count = heap_take_changes(&tracker->heap, sums, SUMS_AT_ONCE);
        rate_limit_spend(&tracker->sums_limit, count);
        tracker->stored_bytes += sizeof totals + count * sizeof *sums;
        unlock();
        tprof_define_state(HEAP_SUMS, &totals, sizeof totals, sums, count * sizeof *sums);
    } while (count == SUMS_AT_ONCE && (stored += count) < MAX_STACKS);
}

static void store_all_sums(void)
{
    struct heap_sums sums[SUMS_AT_ONCE];

    for (size_t next = NO_STACK + 1, count = SUMS_AT_ONCE; count == SUMS_AT_ONCE;) {
        lock();

        struct heap_totals totals = tracker->heap.totals;

        for (count = 0; count < SUMS_AT_ONCE && next <= tracker->heap.stack_count;)
            sums[count++] = tracker->heap.stacks[next++].sums;
        unlock();
        tprof_define_state(HEAP_SUMS, &totals, sizeof totals, sums, count * sizeof *sums);
    }
}

/* It goes backwards, since another thread may thin the outline meanwhile. */
static void store_outline(void)
{
    struct heap_size sizes[SIZES_AT_ONCE];

    for (size_t left = OUTLINE_SIZES; left > 0;) {
        lock();
        left = left < tracker->outline.count ? left : tracker->outline.count;

        size_t count = left < SIZES_AT_ONCE ? left : SIZES_AT_ONCE;

        left -= count;
        memcpy(sizes, &tracker->outline.sizes[left], count * sizeof *sizes);
        unlock();
        tprof_define_state(HEAP_SIZES, sizes, count * sizeof *sizes, NULL, 0);
    }
}

/* Needs the lock. If it returns true, the caller must call `renew`. */
static bool claim_renewal(void)
{
    size_t state_bytes = tracker->heap.stack_count * sizeof(struct heap_sums) +
                         tracker->outline.count * sizeof(struct heap_size);

    if (tracker->is_renewing || tracker->stored_bytes < 2 * state_bytes + RENEWAL_BYTES)
        return false;
    tracker->stored_bytes = 0;
    return tracker->is_renewing = true;
}

__attribute__((noinline)) static void renew(void)
{
    bool is_renewed = tprof_renew_state();

    if (is_renewed) {
        store_all_sums();
        store_outline();
    }
    lock();
    tracker->sums_limit.is_steady |= is_renewed;
    tracker->is_renewing = false;
    unlock();
}

static uint32_t gauge(void)
{
    static _Atomic uint32_t id_plus_one;
    uint32_t none = 0;

    if (id_plus_one == 0)
        atomic_compare_exchange_strong(&id_plus_one, &none,
                                       tprof_define_gauge(HEAP_GAUGE, "bytes") + 1);
    return id_plus_one - 1;
}

/* Needs the lock, and releases it. The time is taken under the lock, so that the sizes of all
 * threads are in order. The sums have a limit of their own, since there may be thousands. */
__attribute__((noinline)) static void unlock_and_store(uint64_t now, bool is_forced)
{
    uint64_t bytes = tracker->heap.live_bytes;
    uint64_t highest = rate_limit_note_stored(&tracker->size_limit, bytes);
    bool stores_sums = rate_limit_allows(&tracker->sums_limit, bytes, now) || is_forced;
    struct heap_size sizes[HISTORY_SIZES];
    size_t count = history_take(&tracker->history, now, bytes, sizes);
    uint64_t at_change = tracker->last_bytes > bytes ? tracker->last_bytes : bytes;
    bool must_renew = claim_renewal();
    struct tprof_thread *thread;

    for (size_t i = 0; i < count; i++)
        outline_add(&tracker->outline, sizes[i]);
    tracker->last_bytes = bytes;
    tracker->stored_bytes += count * sizeof *sizes;
    rate_limit_spend(&tracker->size_limit, count);
    if (stores_sums) {
        rate_limit_note_stored(&tracker->sums_limit, bytes);
        rate_limit_spend(&tracker->sums_limit, 1);
    }
    unlock();
    /* The MPI adapter records some events of a call afterwards, with the time of its entry. An
     * event inside the call would push them back. */
    thread = tprof_mpi_context == TPROF_OUTSIDE_MPI || is_forced ? tprof_thread() : NULL;
    if (thread != NULL) {
        tprof_stamp_at(thread, now);
        if (highest > bytes)
            tprof_gauge(thread, gauge(), highest);
        tprof_gauge(thread, gauge(), bytes);
        tprof_record(thread, HEAP_CHANGED, &at_change, sizeof at_change);
    }
    tprof_define_state(HEAP_SIZES, sizes, count * sizeof *sizes, NULL, 0);
    if (stores_sums)
        store_sums();
    if (must_renew)
        renew();
}

/* Needs the lock, and releases it. */
static void end_change(void)
{
    uint64_t bytes = tracker->heap.live_bytes;

    if (rate_limit_note_size(&tracker->size_limit, bytes) && !tprof_is_paused()) {
        uint64_t now = tprof_now();

        if (rate_limit_allows(&tracker->size_limit, bytes, now)) {
            unlock_and_store(now, false);
            return;
        }
        history_skip(&tracker->history, now, bytes);
    }
    tracker->last_bytes = bytes;
    unlock();
}

static void store_now(void)
{
    if (tracker != NULL && tracker->heap.totals.change > 0 && tracker_begin()) {
        lock();
        unlock_and_store(tprof_now(), true);
        tracker_end();
    }
}

__attribute__((constructor)) static void observe_process(void)
{
    static const struct tprof_observer observer = {
        .before_exec = store_now, .before_pause_change = store_now, .process_end = store_now};

    tprof_observe(&observer);
}

/* Tracking */

static bool create_tracker(void)
{
    int saved_errno = errno;
    struct tracker *made = has_failed ? NULL : map_wiped_on_fork(sizeof *made), *none = NULL;

    if (made == NULL && !atomic_exchange(&has_failed, true))
        tprof_warn("the heap is not tracked: no memory, or a kernel older than Linux 4.14");
    if (made != NULL && !atomic_compare_exchange_strong(&tracker, &none, made))
        munmap(made, sizeof *made);
    errno = saved_errno;
    return tracker != NULL;
}

bool tracker_begin(void)
{
    if (is_tracking || !tprof_hold())
        return false;
    tprof_release();
    is_tracking = true;
    if (!tprof_collects(TPROF_COLLECT_MEMORY) || (tracker == NULL && !create_tracker()))
        is_tracking = false;
    return is_tracking;
}

void tracker_end(void)
{
    is_tracking = false;
}

static void define_stack(uint32_t id, const struct call_stack *stack)
{
    struct heap_stack head = {id, stack->depth};
    uint64_t addresses[MAX_FRAMES];

    for (uint32_t i = 0; i < stack->depth; i++)
        addresses[i] = tprof_code_address((const void *)stack->frames[i]);
    tprof_define(HEAP_STACK, &head, sizeof head, addresses, stack->depth * sizeof *addresses);
}

/* Needs the lock. `*is_new` is set for a stack that must be defined. */
static uint32_t number_stack(struct call_stack *stack, uint64_t hash, bool *is_new)
{
    struct heap *heap = &tracker->heap;
    uint32_t id = heap_find_stack(heap, hash);

    if (id == NO_STACK && heap->stack_count >= MAX_STACKS / 2 && stack->depth > SHORT_DEPTH) {
        stack->depth = SHORT_DEPTH;
        hash = stack_hash(stack);
        id = heap_find_stack(heap, hash);
    }
    if (id == NO_STACK) {
        id = heap_add_stack(heap, hash);
        *is_new = id != NO_STACK;
    }
    return id;
}

__attribute__((noinline)) void tracker_allocated(const void *address, size_t size)
{
    int saved_errno = errno;
    struct heap_block block = {(uintptr_t)address, size, NO_STACK};
    struct call_stack stack;
    bool is_new = false, is_kept;
    uint64_t hash;

    tracker_last_block = address;
    if (address == NULL || tprof_is_paused())
        return;
    unwind(&stack, THIS_CALLER);
    hash = stack_hash(&stack);
    lock();
    block.stack = number_stack(&stack, hash, &is_new);
    is_kept = block.stack != NO_STACK && heap_add(&tracker->heap, block, true);
    end_change();
    if (is_new)
        define_stack(block.stack, &stack);
    if (!is_kept)
        tprof_lose(TPROF_LOSS_LIMIT, 1);
    errno = saved_errno;
}

struct heap_block tracker_releasing(const void *address)
{
    int saved_errno = errno;
    struct heap_block block;

    lock();
    block = heap_remove(&tracker->heap, (uintptr_t)address);
    if (block.address != 0)
        end_change();
    else
        unlock();
    errno = saved_errno;
    return block;
}

void tracker_restore(struct heap_block block)
{
    int saved_errno = errno;

    if (block.address == 0)
        return;
    lock();
    heap_add(&tracker->heap, block, false);
    end_change();
    errno = saved_errno;
}
