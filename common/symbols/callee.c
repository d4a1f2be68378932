#include "common/symbols/callee.h"

#include "common/base/sort.h"

#include <stdlib.h>

/* A longer function is not searched for its jumps. */
#define MAX_SEARCHED_BYTES 65536

/* Where a branch leads: to a function of the module itself, or else to a symbol of another. */
struct destination {
    struct function_extent function;
    const char *symbol;
};

static struct linkage *linkage_of(struct callees *callees, uint32_t module)
{
    while (callees->linkages.count <= module)
        *ARRAY_ADD(callees->linkages) = NULL;

    struct linkage **linkage = &callees->linkages.items[module];

    if (*linkage == NULL) {
        *linkage = xcalloc(1, sizeof **linkage);
        (*linkage)->elf = symbols_elf(callees->symbols, module);
    }
    return *linkage;
}

static const struct import *import_of_stub(struct linkage *linkage, uint64_t address)
{
    struct machine_code code = linkage_code(linkage, address);
    uint64_t slot;

    return branch_of_stub(&code, address, &slot) ? linkage_import(linkage, slot) : NULL;
}

/* A symbol without a size has one byte, and may be that of a stub. */
static bool starts_named_function(struct callees *callees, uint32_t module, uint64_t address,
                                  struct function_extent *extent)
{
    struct function_symbol function;

    if (!symbols_function_at(callees->symbols, module, address, &function) ||
        function.start != address || function.end - function.start == 1)
        return false;
    *extent = (struct function_extent){function.start, function.end};
    return true;
}

static bool starts_function(struct callees *callees, uint32_t module, uint64_t address,
                            struct function_extent *extent)
{
    if (starts_named_function(callees, module, address, extent))
        return true;
    *extent =
        stripped_function_at(callees->stripped, symbols_file(callees->symbols, module), address);
    return extent->start == address && extent->end > address;
}

static bool find_destination(struct callees *callees, uint32_t module, struct branch branch,
                             struct destination *found)
{
    struct linkage *linkage = linkage_of(callees, module);
    const struct import *import;

    *found = (struct destination){0};
    if (branch.is_slot)
        import = linkage_import(linkage, branch.target);
    else if (starts_named_function(callees, module, branch.target, &found->function))
        return true;
    else
        import = import_of_stub(linkage, branch.target);
    if (import == NULL)
        return !branch.is_slot && starts_function(callees, module, branch.target, &found->function);
    if (import->own_address != 0)
        return starts_function(callees, module, import->own_address, &found->function);
    found->symbol = import->symbol;
    return true;
}

/* Moves `at` from a function to where its jumps lead, and notes the place of the jump. Returns
 * false unless they all lead to one destination. */
static bool follow_jumps(struct callees *callees, uint32_t module, struct destination *at,
                         uint64_t *place)
{
    struct function_extent function = at->function;
    struct machine_code code = linkage_code(linkage_of(callees, module), function.start);
    uint64_t size = function.end - function.start;
    size_t count = 0;

    *place = function.start;
    for (uint64_t offset = 0; offset < size && size <= MAX_SEARCHED_BYTES; offset++) {
        struct destination next;
        struct branch jump;

        if (!branch_of_jump(&code, function.start + offset, &jump) ||
            jump.target - function.start < size || !find_destination(callees, module, jump, &next))
            continue;
        *place = count++ == 0 ? function.start + offset : function.start;
        if (count > 1 && (next.symbol != at->symbol || next.function.start != at->function.start))
            return false;
        *at = next;
    }
    return count > 0;
}

/* If the library lacks the symbol, a third module has passed the call on. The kernel's vDSO has no
 * file to ask. */
static bool may_define(struct callees *callees, uint32_t library, const char *symbol)
{
    struct linkage *linkage = linkage_of(callees, library);

    return linkage->elf == NULL || linkage_exports(linkage, symbol);
}

struct callee callee_find(struct callees *callees, uint32_t module, uint64_t address,
                          uint32_t library)
{
    struct callee callee = {0};
    uint32_t count = symbols_module_count(callees->symbols);

    if (module >= count || library >= count)
        return callee;

    struct machine_code code = linkage_code(linkage_of(callees, module), address);
    struct destination at;
    struct branch call;

    if (!branch_of_call(&code, address, &call) || !find_destination(callees, module, call, &at))
        return callee;
    while (at.symbol == NULL)
        if (callee.jump_count == MAX_JUMPS ||
            !follow_jumps(callees, module, &at, &callee.jumps[callee.jump_count++]))
            return callee;
    if (may_define(callees, library, at.symbol))
        callee.symbol = at.symbol;
    return callee;
}

const char *callee_of_stub(struct callees *callees, uint32_t module, uint64_t address)
{
    const struct import *import = module < symbols_module_count(callees->symbols)
                                      ? import_of_stub(linkage_of(callees, module), address)
                                      : NULL;

    return import != NULL ? import->symbol : NULL;
}

void callees_free(struct callees *callees)
{
    EACH (linkage, callees->linkages) {
        if (*linkage != NULL)
            linkage_free(*linkage);
        free(*linkage);
    }
    free(callees->linkages.items);
}
