#include "tools/convert/families/samples/entries.h"

#include "common/base/libraries.h"

#include <stdlib.h>

static const struct library_entry NO_ENTRY = {.callee = OTF2_UNDEFINED_REGION};

static OTF2_RegionRef define_callee(struct merged_run *run, const char *symbol)
{
    char *name = symbols_readable(symbol);
    OTF2_RegionRef region =
        define_region(&run->definitions,
                      &(struct region_definition){name, symbol, NULL, 0, OTF2_PARADIGM_SAMPLING,
                                                  OTF2_REGION_ROLE_FUNCTION});

    free(name);
    return region;
}

static struct library_entry find_entry(struct frames *frames, const struct process *process,
                                       uint64_t caller, uint32_t library)
{
    uint64_t address = caller;
    uint32_t module = process_module(process, &address);
    struct callee callee = callee_find(&frames->callees, module, address, library);
    struct library_entry entry = NO_ENTRY;

    for (size_t i = 0; i < callee.jump_count; i++)
        entry.frames[entry.frame_count++] =
            frames_id(frames, process, caller - address + callee.jumps[i]);
    if (callee.symbol != NULL)
        entry.callee = define_callee(frames->run, callee.symbol);
    return entry;
}

struct library_entry entries_between(struct library_entries *entries, struct frames *frames,
                                     const struct process *process, uint64_t caller, uint64_t next)
{
    uint64_t address = caller;
    uint32_t module = process_module(process, &address), library = process_module(process, &next);

    if (module == library)
        return NO_ENTRY;

    uint64_t key[2] = {map_key(module, library), address};
    bool is_new;
    uint32_t id = intern(&entries->calls, key, sizeof key, &is_new);

    if (is_new)
        *ARRAY_ADD(entries->found) =
            library_kind_of(symbols_path(frames->run->symbols, library)) != LIBRARY_NONE
                ? find_entry(frames, process, caller, library)
                : NO_ENTRY;
    return entries->found.items[id];
}

void entries_free(struct library_entries *entries)
{
    intern_free(&entries->calls);
    free(entries->found.items);
}
