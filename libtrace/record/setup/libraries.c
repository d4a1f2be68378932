#include "libtrace/record/setup/libraries.h"

#include "common/base/sys.h"
#include "common/base/text.h"
#include "libtrace/record/address_map.h"
#include "libtrace/record/definitions.h"
#include "libtrace/record/module_search.h"
#include "libtrace/record/own_stack.h"
#include "libtrace/record/process.h"
#include "libtrace/record/result_paths.h"

#include <inttypes.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>

/* A program that compiles code as it runs may load any number. */
#define MAX_LIBRARIES 2048

static bool has_started, has_mpi_started;
/* The loader adds to the end of its list, so until it unloads an object, the first of them need no
 * second look. Its lock guards these two. */
static size_t objects_seen;
static unsigned long long unloads_seen;
static uint32_t count;
/* Its "addresses" are hashes of the loader's names, so a plugin that is loaded anew counts once. */
static struct address_map *listed = EMPTY_ADDRESS_MAP;

struct loaded_object {
    const void *key;
    uintptr_t start, end;          /* of its first segment */
    struct module_search *program; /* NULL for a library */
};

/* The kernel knows the file behind a mapping, so the file system need not be asked. The name of the
 * link must match a mapping exactly. If it does not, the whole list of mappings is searched. */
static const char *resolved_path(const struct loaded_object *object)
{
    static char link[64], path[PATH_MAX];
    uintptr_t mask = getauxval(AT_PAGESZ) - 1;
    long length = SYS(readlinkat, AT_FDCWD,
                      PRINT_INTO(link, "/proc/self/map_files/%" PRIxPTR "-%" PRIxPTR,
                                 object->start & ~mask, (object->end + mask) & ~mask),
                      path, sizeof path - 1);

    if (length <= 0)
        return module_search_path(object->start);
    path[length] = '\0';
    cut_deleted_mark(path);
    return path;
}

static void define_object(void *argument)
{
    const struct loaded_object *object = argument;

    if (count == MAX_LIBRARIES || address_map_get(&listed, object->key, 0) != 0 ||
        !address_map_put(&listed, object->key, 0, ++count))
        return;

    const char *path = resolved_path(object);

    if (path != NULL && object->program != NULL)
        define_and_remember(SPOOL_PROGRAM, &object->program->definition,
                            sizeof object->program->definition, path, strlen(path) + 1);
    else if (path != NULL)
        define_and_remember(SPOOL_LIBRARY, path, strlen(path) + 1, NULL, 0);
}

/* It is odd because a map has no address 0. */
static const void *key_of(const char *name)
{
    return (const void *)(uintptr_t)(text_fnv(name) << 1 | 1);
}

static void add_object(const struct dl_phdr_info *info)
{
    struct loaded_object object = {.key = key_of(info->dlpi_name)};
    struct module_search program = {0};

    if (LOAD(count) == MAX_LIBRARIES || address_map_get(&listed, object.key, 0) != 0)
        return;
    for (int i = 0; i < info->dlpi_phnum && object.end == 0; i++) {
        if (info->dlpi_phdr[i].p_type == PT_LOAD) {
            object.start = info->dlpi_addr + info->dlpi_phdr[i].p_vaddr;
            object.end = object.start + info->dlpi_phdr[i].p_filesz;
        }
    }
    if (object.start == getauxval(AT_SYSINFO_EHDR))
        return;
    if (*info->dlpi_name == '\0') {
        program.address = object.start;
        module_search_run(&program);
        object.program = &program;
    }
    call_locked(define_object, &object);
}

static int visit_object(struct dl_phdr_info *info, size_t size, void *visited)
{
    size_t *index = visited;

    (void)size;
    if (info->dlpi_subs != unloads_seen)
        objects_seen = 0;
    unloads_seen = info->dlpi_subs;
    if (++*index > objects_seen) {
        add_object(info);
        objects_seen = *index;
    }
    return 0;
}

void tprof_notice_libraries(void)
{
    if (!LOAD(has_started) || (tprof_mpi_context != TPROF_OUTSIDE_MPI && !LOAD(has_mpi_started)))
        return;

    int saved = errno;

    process_ensure_started();
    if (LOAD(recorder.phase) != PHASE_OFF)
        dl_iterate_phdr(visit_object, &(size_t){0});
    errno = saved;
}

void libraries_start(void)
{
    STORE(has_started, true);
    tprof_notice_libraries();
}

void libraries_after_mpi_init(void)
{
    STORE(has_mpi_started, true);
    tprof_notice_libraries();
}
