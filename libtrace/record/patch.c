/* A function is "silenced" if it is throttled or filtered out.
 *
 * A compiler may let one call instruction serve the hooks of two inlined functions. Disabling it
 * for one would lose the other's events, so a call is disabled only if
 *  - the GCC plugin has marked it as not shared, or it calls one of the Clang plugin's relays, or
 *  - it is in the silenced function's own body, whose outermost hooks are never shared, or
 *  - every other function whose address the surrounding code loads is silenced too. */
#include "libtrace/record/patch.h"

#ifdef __x86_64__
#include "libtrace/adapter.h"
#include "libtrace/record/patch_x86.h"

#include <errno.h>
#include <linux/futex.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#define PAGE_BYTES 4096
#define SET_BITS 14
#define SET_SIZE (1 << SET_BITS)
#define PROBES 16

/* A set of nonzero keys. Anyone may read it; only the thread that holds `busy` writes. */
struct key_set {
    _Atomic(uintptr_t) keys[SET_SIZE];
};

static struct key_set silenced; /* functions */
static struct key_set refused;  /* pairs of a function and a site that could not be disabled */
/* For each place in `refused`: the function that shares the site and is not silenced, or NULL. */
static const void *blockers[SET_SIZE];
static atomic_bool busy, forbidden;

/* The place that holds `key` or is free for it; -1 if its neighbourhood is full. */
static int place_of(const struct key_set *set, uintptr_t key)
{
    unsigned home = (unsigned)(key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SET_BITS));

    for (unsigned probe = 0; probe < PROBES; probe++) {
        int place = (int)((home + probe) % SET_SIZE);
        uintptr_t there = atomic_load_explicit(&set->keys[place], memory_order_relaxed);

        if (there == key || there == 0)
            return place;
    }
    return -1;
}

static bool holds(const struct key_set *set, int place)
{
    return place >= 0 && atomic_load_explicit(&set->keys[place], memory_order_relaxed) != 0;
}

static void note_silenced(const void *function)
{
    int place = place_of(&silenced, (uintptr_t)function);

    if (place < 0 || holds(&silenced, place))
        return;
    silenced.keys[place] = (uintptr_t)function;
    /* Let the sites that this function blocked be tried again. Emptying a place may hide the keys
     * behind it, whose sites are then merely tried once more too. */
    for (int i = 0; i < SET_SIZE; i++) {
        if (blockers[i] == function) {
            blockers[i] = NULL;
            refused.keys[i] = 0;
        }
    }
}

/* This avoids libc's syscall, which a program may replace. Returns minus an errno on failure. */
static long system_call(long number, long a, long b, long c, long d, long e, long f)
{
    register long fourth __asm__("r10") = d, fifth __asm__("r8") = e, sixth __asm__("r9") = f;

    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(fourth), "r"(fifth), "r"(sixth)
                     : "rcx", "r11", "memory");
    return number;
}

/* Has the kernel add zero to the page's first word, which it can only if the page is writable. */
static bool is_writable(long page)
{
    static int nobody_waits;

    return system_call(SYS_futex, (long)&nobody_waits, FUTEX_WAKE_OP_PRIVATE, 0, 0, page,
                       FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_NE, 0)) >= 0;
}

static bool protect(long page, int rights)
{
    return system_call(SYS_mprotect, page, PAGE_BYTES, PROT_READ | PROT_EXEC | rights, 0, 0, 0) ==
           0;
}

/* The page stays executable throughout, for the other threads, and ends up as it was.
 * ThreadSanitizer cannot track a write to code. */
__attribute__((no_sanitize_thread)) static void apply(const struct byte_edit *edit)
{
    long page = (long)edit->at & -PAGE_BYTES;
    bool was_writable = is_writable(page);

    if (!was_writable && !protect(page, PROT_WRITE)) {
        forbidden = true;
        tprof_note("this system forbids changes to code, so the hooks of throttled and filtered "
                   "functions still cost a few nanoseconds a call");
        return;
    }
    *(volatile uint8_t *)edit->at = edit->byte;
    if (!was_writable)
        protect(page, 0);
}

static bool is_function(const void *address, struct code_range *body)
{
    return code_function_around(address, body) && body->start == address;
}

/* If the answer is no because of another function, that one is stored in `blocker`. */
static bool serves_only_silenced(const uint8_t *site, const void *function, const void **blocker)
{
    struct code_range around, other;
    bool loads_function = false;

    if (x86_is_marked(site))
        return true;
    if (!code_function_around(site - 1, &around) || !is_function(function, &other))
        return false;
    const void *outermost = around.start;

    if (function == outermost)
        return true;
    for (const void *address; (address = x86_next_address(&around)) != NULL;) {
        loads_function |= address == function;
        if (address != outermost && !holds(&silenced, place_of(&silenced, (uintptr_t)address)) &&
            is_function(address, &other)) {
            *blocker = address;
            return false;
        }
    }
    /* Code that never loads the function's address is the cold part of some function. The addresses
     * were then loaded elsewhere, and nothing is known about them. */
    return loads_function;
}

/* A function may end with a jump to its exit hook. The return address then does not lead to that
 * jump, so the function's body is searched for it. */
static void disable_jumps(const void *hook, const void *function)
{
    struct code_range body;
    struct byte_edit edit;

    if (is_function(function, &body))
        while (!forbidden && x86_next_jump(&body, hook, &edit))
            apply(&edit);
}

/* False if the site stays as it is. */
static bool disable(const uint8_t *site, const void *callee, const void *function,
                    const void **blocker)
{
    struct code_range around;
    struct byte_edit edit;
    const void *entry = code_function_around(callee, &around) ? around.start : callee;
    bool is_relay = entry != callee;

    if (!x86_find_call(site, entry, &edit)) {
        disable_jumps(entry, function);
        return false;
    }
    if (!is_relay && !serves_only_silenced(site, function, blocker))
        return false;
    apply(&edit);
    return true;
}

static uintptr_t key_of(const void *site, const void *function)
{
    return (uintptr_t)site + ((uintptr_t)function << 32);
}

__attribute__((noinline, cold)) static void try_site(const void *site, const void *callee,
                                                     const void *function)
{
    /* If another thread is patching, this site is tried again at its next call. */
    if (busy || atomic_exchange(&busy, true))
        return;
    int saved_errno = errno;
    const void *blocker = NULL;

    note_silenced(function);
    int place = place_of(&refused, key_of(site, function));

    if (!disable(site, callee, function, &blocker) && place >= 0) {
        blockers[place] = blocker;
        refused.keys[place] = key_of(site, function);
    }
    errno = saved_errno;
    busy = false;
}

void patch_site(const void *site, const void *callee, const void *function)
{
    if (atomic_load_explicit(&forbidden, memory_order_relaxed))
        return;
    int place = place_of(&refused, key_of(site, function));

    if (place >= 0 && !holds(&refused, place))
        try_site(site, callee, function);
}

#else

/* On other processors no code is changed, and the hooks return early instead. */
void patch_site(const void *site, const void *callee, const void *function)
{
    (void)site;
    (void)callee;
    (void)function;
}

#endif
