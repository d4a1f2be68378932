/* Steps from a call that a library has made out to the program's own code, at a few nanoseconds a
 * frame. common/base/libraries.h says what counts as a library. Like unwind.h, this allocates
 * nothing and takes no lock of its own.
 *
 * What is known of an address outlasts a dlclose. That matters only if the next library has a call
 * at the very same address. */
#ifndef TPROF_UNWIND_OWN_CODE_H
#define TPROF_UNWIND_OWN_CODE_H
#include "libtrace/unwind/caller.h"
#include "libtrace/unwind/site_cache.h"

enum code_kind {
    CODE_UNKNOWN,
    CODE_OWN,
    /* No line of the program lies beyond it: Python, generated code, or the program's entry. */
    CODE_BARRIER,
    /* The C library or tprof. A call that returns there was a jump at the end of a callback. */
    CODE_SYSTEM,
    CODE_RUNTIME, /* of a language */
    CODE_LIBRARY,
};

extern HIDDEN struct site_cache code_kinds;

enum code_kind code_kind_uncached(uintptr_t site);

/* Says whose code has the call that returns to `site`. */
static inline enum code_kind code_kind_of(uintptr_t site)
{
    enum code_kind kind = site_cache_get(&code_kinds, site);

    return LIKELY(kind != CODE_UNKNOWN) ? kind : code_kind_uncached(site);
}

static inline bool is_library_call(uintptr_t site)
{
    return code_kind_of(site) >= CODE_RUNTIME;
}

/* Returns the return address of the first frame of the program's own code beyond `site`, or `site`
 * if there is none. `first` is as for walk_stack, and is the frame of `site` or one inside it. */
uintptr_t own_code_beyond(struct caller first, uintptr_t site);

#endif
