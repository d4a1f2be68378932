/* The wrappers of the allocator's functions. C++'s new and Fortran's allocate call them too. */
#include "memory/wrappers.h"

#include "common/base/compiler.h"
#include "libtrace/adapter.h"
#include "memory/tracker.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>

static struct {
    void *(*malloc)(size_t), *(*valloc)(size_t), *(*pvalloc)(size_t);
    void *(*calloc)(size_t, size_t), *(*aligned_alloc)(size_t, size_t),
        *(*memalign)(size_t, size_t);
    void *(*realloc)(void *, size_t);
    int (*posix_memalign)(void **, size_t, size_t);
    void (*free)(void *);
} real;

static _Atomic bool is_resolved;
static TPROF_THREAD_LOCAL bool is_resolving;

/* Returns false inside dlsym, which may itself allocate. */
static bool resolve(void)
{
    if (LIKELY(is_resolved))
        return true;
    if (is_resolving)
        return false;
    is_resolving = true;
    real.malloc = dlsym(RTLD_NEXT, "malloc");
    real.valloc = dlsym(RTLD_NEXT, "valloc");
    real.pvalloc = dlsym(RTLD_NEXT, "pvalloc");
    real.calloc = dlsym(RTLD_NEXT, "calloc");
    real.aligned_alloc = dlsym(RTLD_NEXT, "aligned_alloc");
    real.memalign = dlsym(RTLD_NEXT, "memalign");
    real.realloc = dlsym(RTLD_NEXT, "realloc");
    real.posix_memalign = dlsym(RTLD_NEXT, "posix_memalign");
    real.free = dlsym(RTLD_NEXT, "free");
    is_resolving = false;
    is_resolved = true;
    return true;
}

/* The memory that dlsym gets while the real functions are looked up. It is zeroed, and never
 * reused. */
static _Alignas(max_align_t) char early_memory[4096];

static void *allocate_early(size_t size)
{
    static _Atomic size_t used;
    size_t rounded = (size | (sizeof(max_align_t) - 1)) + 1;
    size_t start = size < sizeof early_memory ? atomic_fetch_add(&used, rounded) : SIZE_MAX / 2;

    return start + rounded <= sizeof early_memory ? &early_memory[start] : NULL;
}

static bool is_early(const void *memory)
{
    return (uintptr_t)memory - (uintptr_t)early_memory < sizeof early_memory;
}

#define ALLOCATES(name, parameters, arguments, bytes, early)                                       \
    TPROF_EXPORT void *name(UNPARENTHESIZE parameters)                                             \
    {                                                                                              \
        void *memory;                                                                              \
                                                                                                   \
        if (!resolve())                                                                            \
            return early;                                                                          \
        if (!tracker_begin())                                                                      \
            return real.name(UNPARENTHESIZE arguments);                                            \
        memory = real.name(UNPARENTHESIZE arguments);                                              \
        tracker_allocated(memory, bytes);                                                          \
        tracker_end();                                                                             \
        return memory;                                                                             \
    }

ALLOCATES(malloc, (size_t size), (size), size, allocate_early(size))
ALLOCATES(calloc, (size_t count, size_t size), (count, size), (count * size),
          allocate_early(count *size))
ALLOCATES(aligned_alloc, (size_t alignment, size_t size), (alignment, size), size, NULL)
ALLOCATES(memalign, (size_t alignment, size_t size), (alignment, size), size, NULL)
ALLOCATES(valloc, (size_t size), (size), size, NULL)
ALLOCATES(pvalloc, (size_t size), (size), size, NULL)

TPROF_EXPORT int posix_memalign(void **memory, size_t alignment, size_t size)
{
    int error;

    if (!resolve())
        return ENOMEM;
    if (!tracker_begin())
        return real.posix_memalign(memory, alignment, size);
    error = real.posix_memalign(memory, alignment, size);
    tracker_allocated(error == 0 ? *memory : NULL, size);
    tracker_end();
    return error;
}

/* The new block is an allocation of its own, and the old one is released first. */
TPROF_EXPORT void *realloc(void *old, size_t size)
{
    struct heap_block block;
    void *memory;

    if (!resolve() || is_early(old))
        return NULL;
    if (!tracker_begin())
        return real.realloc(old, size);
    block = tracker_releasing(old);
    memory = real.realloc(old, size);
    if (memory == NULL && size > 0)
        tracker_restore(block);
    tracker_allocated(memory, size);
    tracker_end();
    return memory;
}

TPROF_EXPORT void free(void *memory)
{
    if (memory == NULL || is_early(memory) || !resolve())
        return;
    if (!tracker_begin()) {
        real.free(memory);
        return;
    }
    tracker_releasing(memory);
    real.free(memory);
    tracker_end();
}

static const void *module_of(const void *address)
{
    Dl_info info;

    return address != NULL && dladdr(address, &info) != 0 ? info.dli_fbase : NULL;
}

/* Whether another module's definition of `name` comes before this library's. An undefined symbol
 * does not count: a program that takes the address of a library's function has one, but no code. */
static bool is_defined_before(const char *name)
{
    void *address = dlsym(RTLD_DEFAULT, name);
    const ElfW(Sym) *symbol = NULL;
    Dl_info info;

    return dladdr1(address, &info, (void **)&symbol, RTLD_DL_SYMENT) != 0 && symbol != NULL &&
           symbol->st_shndx != SHN_UNDEF && info.dli_fbase != module_of(early_memory);
}

bool is_in_allocator(const void *function)
{
    return resolve() && module_of(function) == module_of((const void *)real.malloc);
}

/* A malloc that comes before this library's bypasses the wrappers. */
__attribute__((constructor)) static void report_bypass(void)
{
    bool is_bypassed;

    if (!tprof_collects(TPROF_COLLECT_MEMORY) || !tprof_hold())
        return;
    is_bypassed = is_defined_before("malloc");
    dlerror();
    tprof_release();
    if (is_bypassed)
        tprof_warn(
            "the program has a malloc of its own or a sanitizer's, whose memory is not tracked");
}
