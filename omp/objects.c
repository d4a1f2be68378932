#include "omp/objects.h"

#include "common/base/find_object.h"
#include "common/base/text.h"

#include <link.h>
#include <string.h>

struct object_visitor {
    bool (*visit)(const struct loaded_object *, void *);
    void *context;
};

static int visit_object(struct dl_phdr_info *info, size_t size, void *data)
{
    const struct object_visitor *visit = data;
    struct loaded_object object = {info->dlpi_name, UINTPTR_MAX, 0};

    (void)size;
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        uintptr_t begin = info->dlpi_addr + segment->p_vaddr;

        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X))
            continue;
        if (begin < object.begin)
            object.begin = begin;
        object.end = begin + segment->p_memsz; /* segments come in rising order */
    }
    if (object.end == 0)
        object.begin = 0;
    return visit->visit(&object, visit->context);
}

bool objects_visit(bool (*visit)(const struct loaded_object *, void *context), void *context)
{
    return dl_iterate_phdr(visit_object, &(struct object_visitor){visit, context}) != 0;
}

struct address_search {
    const void *address;
    struct loaded_object found;
};

static bool keep_if_holder(const struct loaded_object *object, void *context)
{
    struct address_search *search = context;

    if (!object_holds(object, search->address))
        return false;
    search->found = *object;
    return true;
}

struct loaded_object object_at(const void *address)
{
    struct address_search search = {address, {.path = ""}};

    objects_visit(keep_if_holder, &search);
    return search.found;
}

const char *file_name(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash != NULL ? slash + 1 : path;
}

enum runtime object_runtime(const struct loaded_object *object)
{
    static const char *const others[] = {"libomp.", "libomp-", "libiomp5", "libnvomp"};
    const char *name = file_name(object->path);

    if (starts_with(name, "libgomp") && !starts_with(name, "libgomp-plugin"))
        return RUNTIME_GNU;
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (starts_with(name, others[i]))
            return RUNTIME_OTHER;
    return RUNTIME_NONE;
}

enum runtime runtime_at(const void *address)
{
    struct found_object found;
    struct loaded_object object = {.path = ""};

    if (find_object((uintptr_t)address, &found))
        object.path = found.map->l_name;
    return object_runtime(&object);
}
