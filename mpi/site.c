#include "mpi/site.h"

#include "common/base/compiler.h"
#include "common/base/text.h"
#include "libtrace/unwind/own_code.h"
#include "libtrace/unwind/walk.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unwind.h>

/* On whose behalf the call that returns to an address is made. From SITE_BINDING on, a Fortran
 * binding or another tool passes on a call of the program, and the kind also says how to leave its
 * frame. */
enum site_kind {
    SITE_UNKNOWN,
    SITE_PROGRAM,
    SITE_LIBRARY,          /* a library such as PnetCDF makes the call for the program */
    SITE_INTERNAL,         /* the MPI library or a binding makes a call of its own */
    SITE_BINDING,          /* its frame has not been measured */
    SITE_BINDING_VARIABLE, /* only the unwinder can leave its frame */
    SITE_BINDING_LINKED,   /* it has a frame pointer, as each frame does whose size varies */
    /* SITE_BINDING_FIXED + N: its frame has N words, of which the last is its return address */
    SITE_BINDING_FIXED
};

enum {
    MAX_BINDING_DEPTH = 8,
    DWARF_RBP = 6,
    LINK_SIZE = 2 * sizeof(uintptr_t) /* the caller's frame pointer, and the return address */
};

static struct site_cache cache;

static inline enum site_kind cached_kind(uintptr_t site)
{
    return site_cache_get(&cache, site);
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

/* Whether the binding's routine `symbol` is the Fortran form of `function`. MPICH's mpi_f08 calls
 * the functions that take a buffer from routines without a symbol. The only other calls that these
 * routines make are those that convert a handle or build a datatype for a strided array. */
static bool stands_for(const char *symbol, enum function function)
{
    char name[64];
    int length = snprintf(name, sizeof name, "%s", function_names[function] + strlen("MPI_"));

    if (symbol == NULL)
        return !starts_with(name, "Type_") && strstr(name, "_f2c") == NULL &&
               strstr(name, "_c2f") == NULL;
    if (length > 2 && length < (int)sizeof name && strcmp(name + length - 2, "_c") == 0)
        name[length - 2] = '\0';
    return strcasestr(symbol, name) != NULL;
}

/* Whether `symbol` is another tool's form of `function`, which passes the program's call on. */
static bool is_tool_function(const char *symbol, enum function function)
{
    if (symbol == NULL)
        return false;
    symbol += symbol[0] == 'P';
    return function == FUNCTIONS ? starts_with(symbol, "MPI_")
                                 : strcmp(symbol, function_names[function]) == 0;
}

/* `function` is the MPI function that is called at `site`. It is FUNCTIONS for a frame further out,
 * of which it only matters whether it lies in a binding. */
static enum site_kind classify(uintptr_t site, enum function function)
{
    Dl_info module = {0}, library = {0};

    if (!dladdr((const void *)(site - 1), &module) || !dladdr((void *)real.Init, &library))
        return SITE_PROGRAM;
    if (module.dli_fbase == library.dli_fbase)
        return SITE_INTERNAL;
    if (is_tool_function(module.dli_sname, function))
        return SITE_BINDING;
    /* Only a library can be opened by its name. */
    if (strstr(module.dli_fname, ".so") == NULL)
        return SITE_PROGRAM;
    if (!defines(&module, "pmpi_finalize_") && !defines(&module, "pmpi_finalize_f08_"))
        return SITE_PROGRAM;
    return function == FUNCTIONS || stands_for(module.dli_sname, function) ? SITE_BINDING
                                                                           : SITE_INTERNAL;
}

static enum site_kind kind_of(uintptr_t site, enum function function)
{
    enum site_kind kind = cached_kind(site);

    if (kind == SITE_UNKNOWN) {
        kind = classify(site, function);
        if (kind == SITE_PROGRAM && is_library_call(site))
            kind = SITE_LIBRARY;
        site_cache_put(&cache, site, kind);
    }
    return kind;
}

struct frame_query {
    struct caller frame;
    uintptr_t frame_pointer;
};

static _Unwind_Reason_Code read_frame_pointer(struct _Unwind_Context *context, void *data)
{
    struct frame_query *query = data;

    if (_Unwind_GetCFA(context) != query->frame.stack_pointer)
        return _URC_NO_REASON;
#ifdef __x86_64__
    query->frame_pointer = _Unwind_GetGR(context, DWARF_RBP);
#endif
    return _URC_END_OF_STACK;
}

static bool has_frame_pointer(struct caller frame, struct caller caller)
{
    struct frame_query query = {frame, 0};

    _Unwind_Backtrace(read_frame_pointer, &query);
    return query.frame_pointer + LINK_SIZE == caller.stack_pointer;
}

/* Caches how to leave a binding's frame. If a frame without a frame pointer shows two sizes, it
 * stays variable. */
static void measure_binding(struct caller frame, struct caller caller)
{
    uintptr_t words = (caller.stack_pointer - frame.stack_pointer) / sizeof(uintptr_t);
    uintptr_t fixed = SITE_BINDING_FIXED + words;
    enum site_kind before = cached_kind(frame.address), kind = SITE_BINDING_VARIABLE;

    if (before == SITE_BINDING_LINKED || before == fixed)
        return;
    if (before == SITE_BINDING && has_address_on_stack(caller)) {
        if (has_frame_pointer(frame, caller))
            kind = SITE_BINDING_LINKED;
        else if (words > 0 && fixed < SITE_KINDS)
            kind = fixed;
    }
    site_cache_put(&cache, frame.address, kind);
}

static bool leave_binding(struct caller frame, struct caller caller, void *data)
{
    (void)data;
    measure_binding(frame, caller);
    return kind_of(caller.address, FUNCTIONS) >= SITE_BINDING;
}

__attribute__((cold, noinline)) static const void *find_uncached(struct caller caller,
                                                                 enum function function)
{
    int saved_errno = errno;
    bool is_held = tprof_hold();
    enum site_kind kind = kind_of(caller.address, function);
    struct caller frame = kind >= SITE_BINDING ? walk_stack(caller, leave_binding, NULL) : caller;
    uintptr_t site = frame.address;

    if (cached_kind(site) == SITE_LIBRARY)
        site = own_code_beyond(frame, site);
    if (is_held)
        tprof_release();
    errno = saved_errno;
    return kind == SITE_INTERNAL ? NULL : (const void *)site;
}

/* Skips the frames of a binding by their sizes or their frame pointers, and returns the kind of the
 * frame at which that ends. Beyond a frame without a frame pointer, the next one's is unknown. */
static inline enum site_kind skip_binding(struct caller *frame, enum site_kind kind)
{
    uintptr_t link = tprof_mpi_caller.frame_pointer;

    for (int depth = 0; depth < MAX_BINDING_DEPTH; depth++) {
        if (kind > SITE_BINDING_FIXED) {
            frame->stack_pointer += (kind - SITE_BINDING_FIXED) * sizeof(uintptr_t);
            link = 0;
        } else if (kind == SITE_BINDING_LINKED && link != 0) {
            frame->stack_pointer = link + LINK_SIZE;
            link = *(const uintptr_t *)link;
        } else {
            break;
        }
        frame->address = word_below(frame->stack_pointer);
        kind = cached_kind(frame->address);
    }
    return kind;
}

/* A walk takes a microsecond, so it is done once for each site. After that a binding's frames are
 * skipped, if that leads to a known site of the program. The cache of libtrace/unwind/steps.h would
 * not do, since it must walk again at each new depth of the stack. A library has too many frames to
 * leave them all by their sizes, so there that cache has to do. */
const void *site_in_program(const struct caller *caller, enum function function)
{
    struct caller frame = *caller;
    enum site_kind kind = cached_kind(frame.address);

    if (kind == SITE_INTERNAL)
        return NULL;
    if (kind >= SITE_BINDING_LINKED)
        kind = skip_binding(&frame, kind);
    if (LIKELY(kind == SITE_PROGRAM))
        return (const void *)frame.address;
    return kind == SITE_LIBRARY ? (const void *)own_code_beyond(frame, frame.address)
                                : find_uncached(*caller, function);
}
