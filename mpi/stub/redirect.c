/* Notices when an MPI library is loaded, and makes its functions lead to the forwarders.
 *
 * The library's own symbols are changed, so that lazy binding, dlsym and later libraries get a
 * forwarder wherever they would get the function. The references that the loader has already bound
 * are changed as well. See module.h for what this file must not call. */
#include "common/base/compiler.h"
#include "mpi/stub/identify.h"

#include <unistd.h>

static const char *without_p(const char *name)
{
    return name + (name[0] == 'P' || name[0] == 'p');
}

static bool may_be_of_mpi(const char *name)
{
    const char *rest = without_p(name);

    return (rest[0] == 'M' && rest[1] == 'P' && rest[2] == 'I') ||
           (rest[0] == 'm' && rest[1] == 'p' && rest[2] == 'i');
}

static uintptr_t forwarder_for(const char *name, const void *slot, void *data)
{
    const struct library *library = data;
    void *bound = may_be_of_mpi(name) ? *(void *const *)slot : NULL;

    for (size_t i = 0; bound != NULL && i < library->count; i++) {
        const struct forwarder *forwarder = &library->forwarders[i];

        if ((bound == forwarder->original || bound == forwarder->alias) &&
            is_same_text(without_p(name), without_p(forwarder->name)))
            return (uintptr_t)forwarder->code;
    }
    return 0;
}

/* Returns true on failure, which ends the visits. */
static bool rebind(struct module *module, void *library)
{
    return !module_rebind(module, forwarder_for, library);
}

/* Leads the function `name`, if there is one, to the forwarder. */
static bool redirect_symbols(struct module *module, struct forwarder *forwarder, const char *name)
{
    ElfW(Sym) *symbol = name != NULL ? module_function(module, name) : NULL;
    ElfW(Sym) *alias = name != NULL ? module_function(module, without_p(name)) : NULL;

    forwarder->name = name;
    forwarder->target = NULL;
    forwarder->original = (void *)module_address(module, symbol != NULL ? symbol : alias);
    forwarder->alias = (void *)module_address(module, alias);
    return (symbol == NULL || module_redirect(module, symbol, (uintptr_t)forwarder->code)) &&
           (alias == NULL || module_redirect(module, alias, (uintptr_t)forwarder->code));
}

/* Returns what follows `prefix` in `text`, or NULL. */
static const char *after(const char *prefix, const char *text)
{
    for (; *prefix != '\0'; prefix++, text++)
        if (*prefix != *text)
            return NULL;
    return text;
}

/* A name in capitals is Fortran's. */
static bool is_of_c_interface(const char *name)
{
    const char *rest = after("PMPI_", name) ?: after("PMPIX_", name);

    while (rest != NULL && *rest != '\0' && (*rest < 'a' || *rest > 'z'))
        rest++;
    return rest != NULL && *rest != '\0';
}

/* Open MPI 4 has the persistent collectives of MPI 4 as extensions, such as MPIX_Bcast_init. */
static bool is_early_form(const struct library *library, const char *name, const char *symbol)
{
    const char *rest = after("PMPIX_", name);

    if (rest == NULL || !is_same_text(library->abi, "openmpi") ||
        !is_same_text(rest, after("PMPI_", symbol)))
        return false;
    while (*rest != '\0' && !is_same_text(rest, "_init"))
        rest++;
    return *rest != '\0';
}

struct adoption {
    struct library *library;
    bool is_done;
};

/* Finds a forwarder for a function of the library that the adapter does not have by that name. */
static void adopt(struct module *module, const char *name, void *data)
{
    struct adoption *adoption = data;
    struct library *library = adoption->library;

    if (!is_of_c_interface(name))
        return;
    for (size_t i = 0; i < library->count; i++) {
        struct forwarder *forwarder = &library->forwarders[i];

        if (forwarder->original == NULL &&
            (forwarder->symbol == NULL || is_early_form(library, name, forwarder->symbol))) {
            adoption->is_done &= redirect_symbols(module, forwarder, name);
            return;
        }
    }
    library->beyond_spare++;
}

/* A library may be closed and loaded again, so only its symbols tell whether they were changed. */
static bool was_changed(const struct module *module, const struct library *library)
{
    for (size_t i = 0; i < library->count && library->forwarders[i].symbol != NULL; i++) {
        const struct forwarder *forwarder = &library->forwarders[i];
        const ElfW(Sym) *symbol = module_function(module, without_p(forwarder->symbol));

        if (symbol != NULL)
            return module_address(module, symbol) == (uintptr_t)forwarder->code;
    }
    return false;
}

static bool redirect_if_library(struct module *module, void *data)
{
    struct library *library = data;
    struct adoption adoption = {library, true};

    if (!module_is_library(module, library))
        return false;
    if (was_changed(module, library))
        return true;
    library->path = module->path;
    library->beyond_spare = 0;
    for (struct forwarder *next = library->forwarders; next < library->forwarders + library->count;
         next++)
        adoption.is_done &= redirect_symbols(module, next, next->symbol);
    if (library->kind == LIBRARY_MPI)
        module_visit_functions(module, adopt, &adoption);
    STORE(library->is_redirected, adoption.is_done && !modules_visit(rebind, library));
    return true;
}

struct library *redirected_mpi(void)
{
    for (struct library *const *library = libraries; (*library)->kind == LIBRARY_MPI; library++)
        if (LOAD((*library)->is_redirected))
            return *library;
    return NULL;
}

/* This runs as a visit of the first module, which keeps other threads out. */
static bool redirect_new_libraries(struct module *first, void *unused)
{
    static uint64_t seen;
    uint64_t loaded = modules_loaded();
    bool has_mpi = false;

    (void)first;
    (void)unused;
    for (struct library *const *next = libraries; loaded != seen && *next != NULL; next++) {
        struct library *library = *next;

        if (library->kind == (has_mpi ? LIBRARY_UNKNOWN : LIBRARY_BINDING))
            continue;
        if (modules_visit(redirect_if_library, library))
            has_mpi |= library->kind == LIBRARY_MPI;
        else
            STORE(library->is_redirected, false);
    }
    seen = loaded;
    return true;
}

static pid_t first_process; /* 0 until the constructor runs */

/* The start-up code of every library calls gprof's __gmon_start__, if that exists. The loader has
 * then relocated all that it is loading, and the library's constructors have yet to run. Since the
 * name has no default version, dlsym and the static linker pass it over. */
TPROF_EXPORT void stub_notice_libraries(void)
{
    if (first_process == 0 && tprof_before_constructors != NULL)
        tprof_before_constructors();
    modules_visit(redirect_new_libraries, NULL);
    tprof_notice_libraries();
}
__asm__(".symver stub_notice_libraries, __gmon_start__@TPROF_MPI");

/* A program built with -pg has a __gmon_start__ of its own, which acts only once. The program calls
 * it directly, so the libraries that are loaded later can call ours. */
static bool take_over_gmon_start(struct module *program, void *unused)
{
    ElfW(Sym) *symbol = module_function(program, "__gmon_start__");

    (void)unused;
    if (symbol != NULL)
        module_redirect(program, symbol, (uintptr_t)stub_notice_libraries);
    return true;
}

__attribute__((constructor)) static void start(void)
{
    first_process = getpid();
    modules_visit(take_over_gmon_start, NULL);
    stub_notice_libraries();
}

struct missed {
    const struct library *library;
    const char *path;
};

/* Only the first library of an ABI is redirected. A later one matters if the first was not used. */
static bool find_missed(struct module *module, void *data)
{
    struct missed *missed = data;
    const struct library *library = missed->library;

    missed->path = module->path;
    return module_is_library(module, library) &&
           (!LOAD(library->is_redirected) ||
            (LOAD(library->adapter) == NULL && !was_changed(module, library)));
}

__attribute__((destructor)) static void report_missed_libraries(void)
{
    /* In a forked child, the list of modules may be locked by a thread that no longer exists. */
    if (getpid() != first_process)
        return;
    for (struct library *const *library = libraries; (*library)->kind == LIBRARY_MPI; library++) {
        struct missed missed = {*library, NULL};

        if (modules_visit(find_missed, &missed) && tprof_collects(TPROF_COLLECT_MPI)) {
            tprof_keep_process();
            tprof_property(PROPERTY_MPI_UNSEEN, "the functions of %s could not be redirected",
                           missed.path);
            tprof_warn("MPI calls were not recorded: the functions of %s could not be redirected",
                       missed.path);
        }
    }
}
