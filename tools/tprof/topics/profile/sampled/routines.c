#include "tools/tprof/topics/profile/sampled/routines.h"

#include <string.h>

static enum library_kind library_of(const struct region *region, const char *module)
{
    if (strcmp(module, MODULE_PYTHON) == 0)
        return is_python_library(region->file) ? LIBRARY_PYTHON : LIBRARY_NONE;
    return library_kind_of(module);
}

/* A compiler's clones and outlined parts count as their function. The trace keeps equal texts at
 * one address, so addresses can serve as a key. */
uint32_t routine_of(struct routine_index *index, uint32_t region_index, struct module module)
{
    struct stacks *stacks = index->stacks;
    const struct region *region = &stacks->trace->regions.items[region_index];
    const char *name = stacks->trace->functions.items[region->function].name;
    const char *key[] = {name, module.path};
    bool is_new;
    uint32_t id = intern(&index->keys, key, sizeof key, &is_new);

    if (is_new) {
        *ARRAY_ADD(stacks->routines) =
            (struct routine){.name = name,
                             .bare_name = region->name,
                             .module = module.path,
                             .build_id = module.build_id,
                             .function = region->function,
                             .library = library_of(region, module.path),
                             .file = "",
                             .is_artificial = region->role == OTF2_REGION_ROLE_ARTIFICIAL,
                             .is_tracer = strcmp(region->name, "[tprof]") == 0};
    }

    struct routine *routine = &stacks->routines.items[id];

    if (region->line > 0 && (routine->line == 0 || region->line < routine->line)) {
        routine->file = region->file;
        routine->line = region->line;
    }
    return id;
}

void routine_index_free(struct routine_index *index)
{
    intern_free(&index->keys);
}
