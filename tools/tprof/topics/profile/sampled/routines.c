#include "tools/tprof/topics/profile/sampled/routines.h"

#include "common/base/text.h"

#include <stdlib.h>
#include <string.h>

/* The routine that has this key, or NONE for a new one, which the caller then sets. */
static uint32_t *routine_slot(struct routine_index *index, const char *name, const char *module,
                              const char *file)
{
    /* The trace keeps equal texts at one address. */
    const char *key[] = {name, module, file};
    bool is_new;
    uint32_t id = intern(&index->keys, key, sizeof key, &is_new);

    if (is_new)
        *ARRAY_ADD(index->routines) = NONE;
    return &index->routines.items[id];
}

/* One header may be reached by several paths, but every Python package has an __init__.py. */
static bool are_other_files(const char *a, const char *b, struct module module)
{
    if (strcmp(module.path, MODULE_PYTHON) == 0)
        return strcmp(a, b) != 0;
    return *a != '\0' && *b != '\0' && strcmp(basename(a), basename(b)) != 0;
}

static enum library_kind library_of(const struct region *region, const char *module)
{
    if (strcmp(module, MODULE_PYTHON) == 0)
        return starts_with(region->file, "<frozen ") || starts_with(region->file, "<__") ||
                       library_kind_of(region->file) == LIBRARY_PYTHON
                   ? LIBRARY_PYTHON
                   : LIBRARY_NONE;
    return library_kind_of(module);
}

/* A compiler's clones and outlined parts count as their function. Static functions of one name in
 * different files stay apart. */
uint32_t routine_of(struct routine_index *index, uint32_t region_index, struct module module)
{
    struct stacks *stacks = index->stacks;
    const struct region *region = &stacks->trace->regions.items[region_index];
    uint32_t *slot = routine_slot(index, region->name, module.path, NULL);

    if (*slot != NONE && are_other_files(stacks->routines.items[*slot].file, region->file, module))
        slot = routine_slot(index, region->name, module.path, region->file);
    if (*slot == NONE) {
        *slot = stacks->routines.count;
        *ARRAY_ADD(stacks->routines) =
            (struct routine){.name = region->name,
                             .module = module.path,
                             .build_id = module.build_id,
                             .function = region->function,
                             .library = library_of(region, module.path),
                             .file = "",
                             .is_artificial = region->role == OTF2_REGION_ROLE_ARTIFICIAL,
                             .is_tracer = strcmp(region->name, "[tprof]") == 0};
    }

    struct routine *routine = &stacks->routines.items[*slot];

    if (region->line > 0 && (routine->line == 0 || region->line < routine->line)) {
        routine->file = region->file;
        routine->line = region->line;
    }
    return *slot;
}

void routine_index_free(struct routine_index *index)
{
    intern_free(&index->keys);
    free(index->routines.items);
}
