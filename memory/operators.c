/* The wrappers of C++'s operators new and delete. The C++ library's own call malloc and free, but
 * an allocator such as jemalloc replaces them with operators that do not.
 *
 * Every argument of these operators is a number or a pointer, and there are at most three. So one
 * signature serves all forms of each. */
#include "common/base/compiler.h"
#include "libtrace/adapter.h"
#include "memory/tracker.h"
#include "memory/wrappers.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The mangled names spell size_t as unsigned long. */
#ifdef __LP64__

#define NEW_FORMS(FORM, name)                                                                      \
    FORM(name)                                                                                     \
    FORM(name##RKSt9nothrow_t)                                                                     \
    FORM(name##St11align_val_t)                                                                    \
    FORM(name##St11align_val_tRKSt9nothrow_t)
#define DELETE_FORMS(FORM, name)                                                                   \
    NEW_FORMS(FORM, name)                                                                          \
    FORM(name##m)                                                                                  \
    FORM(name##mSt11align_val_t)
#define ALL_FORMS(NEW, DELETE)                                                                     \
    NEW_FORMS(NEW, _Znwm)                                                                          \
    NEW_FORMS(NEW, _Znam)                                                                          \
    DELETE_FORMS(DELETE, _ZdlPv)                                                                   \
    DELETE_FORMS(DELETE, _ZdaPv)

typedef void *new_function(size_t size, uintptr_t second, uintptr_t third);
typedef void delete_function(void *memory, uintptr_t second, uintptr_t third);

struct form {
    const char *name;
    void *_Atomic next;
    _Atomic bool is_allocators; /* `next` belongs to the allocator */
};

static void *find_next(struct form *form)
{
    void *next = form->next;

    if (next == NULL && (next = dlsym(RTLD_NEXT, form->name)) != NULL) {
        form->is_allocators = is_in_allocator(next);
        form->next = next;
    }
    return next;
}

/* This serves a library that found a wrapper before it was withdrawn. */
static void *new_without_next(const struct form *form, size_t size, uintptr_t alignment)
{
    bool is_aligned = strstr(form->name, "align_val_t") != NULL;
    void *memory = is_aligned ? aligned_alloc(alignment, size) : malloc(size);

    if (memory == NULL && strstr(form->name, "nothrow") == NULL)
        abort();
    return memory;
}

/* Nothing is pending during the real call, which may throw. If that call ends in malloc after all,
 * the block is tracked already. */
#define WRAP_NEW(symbol)                                                                           \
    static struct form form##symbol = {.name = #symbol};                                           \
    TPROF_EXPORT void *symbol(size_t size, uintptr_t second, uintptr_t third)                      \
    {                                                                                              \
        new_function *next = find_next(&form##symbol);                                             \
        void *memory;                                                                              \
                                                                                                   \
        if (next == NULL)                                                                          \
            return new_without_next(&form##symbol, size, second);                                  \
        if (!form##symbol.is_allocators)                                                           \
            return next(size, second, third);                                                      \
        tracker_last_block = NULL;                                                                 \
        memory = next(size, second, third);                                                        \
        if (memory != tracker_last_block && tracker_begin()) {                                     \
            tracker_allocated(memory, size);                                                       \
            tracker_end();                                                                         \
        }                                                                                          \
        return memory;                                                                             \
    }

#define WRAP_DELETE(symbol)                                                                        \
    static struct form form##symbol = {.name = #symbol};                                           \
    TPROF_EXPORT void symbol(void *memory, uintptr_t second, uintptr_t third)                      \
    {                                                                                              \
        delete_function *next = find_next(&form##symbol);                                          \
                                                                                                   \
        if (next == NULL) {                                                                        \
            free(memory);                                                                          \
            return;                                                                                \
        }                                                                                          \
        if (form##symbol.is_allocators && memory != NULL && tracker_begin()) {                     \
            tracker_releasing(memory);                                                             \
            tracker_end();                                                                         \
        }                                                                                          \
        next(memory, second, third);                                                               \
    }
ALL_FORMS(WRAP_NEW, WRAP_DELETE)

extern HIDDEN const ElfW(Ehdr) __ehdr_start;

/* The table of symbols lies in this library's first segment. */
static int protection_of_symbols(void)
{
    const ElfW(Phdr) *segment = (const void *)((const char *)&__ehdr_start + __ehdr_start.e_phoff);

    while (segment->p_type != PT_LOAD)
        segment++;
    return PROT_READ | (segment->p_flags & PF_X ? PROT_EXEC : 0);
}

/* Makes a wrapper's symbol local, so that the loader no longer finds it. */
static void withdraw(const char *name)
{
    uintptr_t page_size = sysconf(_SC_PAGESIZE);
    void *address = dlsym(RTLD_DEFAULT, name), *page;
    ElfW(Sym) *symbol = NULL;
    Dl_info info;

    if (dladdr1(address, &info, (void **)&symbol, RTLD_DL_SYMENT) == 0 || symbol == NULL ||
        info.dli_fbase != &__ehdr_start)
        return;
    page = (void *)((uintptr_t)&symbol->st_info & -page_size);
    if (mprotect(page, page_size, protection_of_symbols() | PROT_WRITE) == 0) {
        symbol->st_info = ELF64_ST_INFO(STB_LOCAL, STT_FUNC);
        mprotect(page, page_size, protection_of_symbols());
    }
}

/* A program that starts without these operators may load a C++ library later, as Python does. That
 * library must find the operators that it would find without tprof. */
__attribute__((constructor)) static void withdraw_unneeded(void)
{
#define ADDRESS(symbol) &form##symbol,
    static struct form *const forms[] = {ALL_FORMS(ADDRESS, ADDRESS)};
    int saved_errno = errno;
    bool is_held = tprof_hold();

    for (size_t i = 0; i < sizeof forms / sizeof(struct form *); i++)
        if (find_next(forms[i]) == NULL)
            withdraw(forms[i]->name);
    dlerror();
    if (is_held)
        tprof_release();
    errno = saved_errno;
}

#endif
