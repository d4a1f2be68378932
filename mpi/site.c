#include "mpi/site.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unwind.h>

/* What is known of a return address. From BINDING_FRAME on, it lies in a binding whose frame has
 * `verdict - BINDING_FRAME` words, the last of them its own return address. */
enum verdict {
    UNKNOWN,
    PROGRAM,
    INTERNAL,
    BINDING_NEW,      /* its frame has not been measured */
    BINDING_VARIABLE, /* its frame has no fixed size */
    BINDING_FRAME,
    MAX_VERDICT = BINDING_FRAME + 512
};

enum {
    VERDICT_BITS = 12,
    CACHE_BITS = 13,
    PROBES = 8,
    MAX_BINDING_DEPTH = 8
};

/* An entry holds an address and its verdict in one word, so threads need no lock. */
static uint64_t cache[(1 << CACHE_BITS) + PROBES];

static inline uint64_t *entry_for(const void *site, uint64_t *entry)
{
    uint64_t key = (uintptr_t)site << VERDICT_BITS;
    uint64_t *home = &cache[key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - CACHE_BITS)];

    for (int probe = 0; probe < PROBES; probe++) {
        *entry = __atomic_load_n(&home[probe], __ATOMIC_RELAXED);
        if (*entry == 0 || (*entry ^ key) >> VERDICT_BITS == 0)
            return &home[probe];
    }
    *entry = 0;
    return home;
}

static inline unsigned recall(const void *site)
{
    uint64_t entry;

    entry_for(site, &entry);
    return entry & ((1 << VERDICT_BITS) - 1);
}

static unsigned remember(const void *site, unsigned verdict)
{
    uint64_t entry;

    __atomic_store_n(entry_for(site, &entry), (uintptr_t)site << VERDICT_BITS | verdict,
                     __ATOMIC_RELAXED);
    return verdict;
}

static bool defines(const Dl_info *module, const char *symbol)
{
    void *handle = dlopen(module->dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    Dl_info owner = {0};

    if (handle != NULL) {
        dladdr(dlsym(handle, symbol), &owner);
        dlclose(handle);
    }
    dlerror(); /* the program must not find a failed look-up there */
    return owner.dli_fbase == module->dli_fbase;
}

/* Whether the binding's routine `symbol` stands for `function`. MPICH's mpi_f08 calls each function
 * with a buffer from a routine without a symbol, which also makes a type for a strided array. */
static bool stands_for(const char *symbol, enum function function)
{
    char name[64];
    int length = snprintf(name, sizeof name, "%s", function_names[function] + strlen("MPI_"));

    if (symbol == NULL)
        return strncmp(name, "Type_", strlen("Type_")) != 0;
    if (length > 2 && length < (int)sizeof name && strcmp(name + length - 2, "_c") == 0)
        name[length - 2] = '\0';
    return strcasestr(symbol, name) != NULL;
}

/* `function` is FUNCTIONS for a frame further out, which need only be told from the program. */
static unsigned judge(const void *site, enum function function)
{
    Dl_info module = {0}, library = {0};

    if (!dladdr((const char *)site - 1, &module) || !dladdr((void *)real.Init, &library))
        return PROGRAM;
    if (module.dli_fbase == library.dli_fbase)
        return INTERNAL;
    /* Only a library can be opened by its name. */
    if (strstr(module.dli_fname, ".so") == NULL)
        return PROGRAM;
    if (!defines(&module, "pmpi_finalize_") && !defines(&module, "pmpi_finalize_f08_"))
        return PROGRAM;
    return function == FUNCTIONS || stands_for(module.dli_sname, function) ? BINDING_NEW : INTERNAL;
}

static unsigned verdict_on(const void *site, enum function function)
{
    unsigned verdict = recall(site);

    return verdict != UNKNOWN ? verdict : remember(site, judge(site, function));
}

static void measure_frame(struct caller inner, struct caller outer)
{
    unsigned before = recall(inner.site);
    ptrdiff_t verdict = BINDING_FRAME + (outer.stack - inner.stack);

    if (verdict <= BINDING_FRAME || verdict > MAX_VERDICT || outer.stack[-1] != outer.site ||
        (before != BINDING_NEW && before != verdict))
        verdict = BINDING_VARIABLE;
    remember(inner.site, verdict);
}

/* Moves `*data`, a frame of a binding, outwards until it is no longer in one. */
static _Unwind_Reason_Code step_out(struct _Unwind_Context *context, void *data)
{
    struct caller *inner = data;
    struct caller frame = {(void *)_Unwind_GetIP(context), (void *)_Unwind_GetCFA(context)};

    if (frame.stack <= inner->stack)
        return _URC_NO_REASON;
    if (frame.site == NULL)
        return _URC_END_OF_STACK;
    measure_frame(*inner, frame);
    *inner = frame;
    return verdict_on(frame.site, FUNCTIONS) >= BINDING_NEW ? _URC_NO_REASON : _URC_END_OF_STACK;
}

__attribute__((cold, noinline)) static const void *investigate(struct caller caller,
                                                               enum function function)
{
    int saved_errno = errno;
    bool is_held = tprof_hold();
    unsigned verdict = verdict_on(caller.site, function);

    if (verdict >= BINDING_NEW)
        _Unwind_Backtrace(step_out, &caller);
    if (is_held)
        tprof_release();
    errno = saved_errno;
    return verdict == INTERNAL ? NULL : caller.site;
}

/* Unwinding takes a microsecond, so it is done once for each place: afterwards the frames of a
 * binding are skipped by their size, as long as that leads to an address that was seen before. */
const void *site_in_program(struct caller caller, enum function function)
{
    struct caller frame = caller;
    unsigned verdict = recall(frame.site);

    if (verdict == INTERNAL)
        return NULL;
    for (int depth = 0; verdict > BINDING_FRAME && depth < MAX_BINDING_DEPTH; depth++) {
        frame.stack += verdict - BINDING_FRAME;
        frame.site = frame.stack[-1];
        verdict = recall(frame.site);
    }
    return verdict == PROGRAM ? frame.site : investigate(caller, function);
}
