#include "common/symbols/scopes.h"

#include "common/base/sort.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

static int add_function(Dwarf_Die *die, void *data)
{
    range_array *ranges = data;
    Dwarf_Addr base, start, end;

    /* Code that the linker dropped has the address 0. */
    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;)
        if (start != 0)
            *ARRAY_ADD(*ranges) = (struct function_range){start, end, *die};
    return DWARF_CB_OK;
}

/* Returns the functions of the unit that holds `*address`, or NULL. `*address` and `unit` are as
 * for symbols_unit. */
static struct unit_functions *functions_at(struct scopes *scopes, struct symbols *symbols,
                                           uint32_t module, uint64_t *address, Dwarf_Die *unit)
{
    if (!symbols_unit(symbols, module, address, unit))
        return NULL;

    /* The offset of a split unit counts from the start of its own file, so it is no key. */
    uint64_t key[2] = {module, dwarf_dieoffset(unit)};
    bool is_new;

    if (!symbols_whole_unit(symbols, module, unit))
        return NULL;

    uint32_t id = intern(&scopes->units, key, sizeof key, &is_new);

    if (is_new)
        dwarf_getfuncs(unit, add_function, &ARRAY_ADD(scopes->functions)->ranges, 0);
    return &scopes->functions.items[id];
}

/* dwarf_getscopes would walk the unit for each address, and misses nested functions such as
 * OpenMP's outlined bodies. */
static bool find_function(const struct unit_functions *functions, uint64_t address,
                          Dwarf_Die *function)
{
    EACH (range, functions->ranges)
        if (address >= range->start && address < range->end) {
            *function = range->die;
            return true;
        }
    return false;
}

/* Moves `die` to the block or inlined call within it that holds `address`. */
static bool descend(Dwarf_Die *die, uint64_t address)
{
    Dwarf_Die child;

    for (int end = dwarf_child(die, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
        int tag = dwarf_tag(&child);

        if ((tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block) &&
            dwarf_haspc(&child, address) == 1) {
            *die = child;
            return true;
        }
    }
    return false;
}

/* This does not use dwarf_decl_file, which takes file 0 to mean none. In Clang's DWARF 5, file 0 is
 * the unit's main source file. */
static struct source_location location_of(struct scopes *scopes, Dwarf_Die *die,
                                          unsigned file_attribute, unsigned line_attribute)
{
    Dwarf_Attribute attribute;
    Dwarf_Word line, index;
    Dwarf_Files *files;
    Dwarf_Die unit;
    const char *file = NULL;

    if (dwarf_formudata(dwarf_attr_integrate(die, line_attribute, &attribute), &line) == 0 &&
        dwarf_formudata(dwarf_attr_integrate(die, file_attribute, &attribute), &index) == 0 &&
        dwarf_cu_die(attribute.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) != NULL &&
        dwarf_getsrcfiles(&unit, &files, NULL) == 0)
        file = dwarf_filesrc(files, index, NULL, NULL);
    if (file == NULL)
        return (struct source_location){0};

    char *path = symbols_source_path(&unit, file);
    uint32_t id = intern_text(&scopes->paths, path);

    free(path);
    return (struct source_location){intern_key(&scopes->paths, id), (uint32_t)line};
}

static struct function_scope describe(struct scopes *scopes, Dwarf_Die *die)
{
    Dwarf_Attribute attribute;
    const char *symbol =
        dwarf_formstring(dwarf_attr_integrate(die, DW_AT_linkage_name, &attribute));

    /* Before DWARF 4 the attribute has another name. */
    if (symbol == NULL)
        symbol = dwarf_formstring(dwarf_attr_integrate(die, DW_AT_MIPS_linkage_name, &attribute));
    return (struct function_scope){symbol != NULL ? symbol : dwarf_diename(die),
                                   location_of(scopes, die, DW_AT_decl_file, DW_AT_decl_line),
                                   location_of(scopes, die, DW_AT_call_file, DW_AT_call_line)};
}

/* The line of a function's entry stands in for a declaration, which GCC's OpenMP bodies lack.
 * `bias` turns DWARF's addresses into the file's. */
static struct source_location entry_of(struct symbols *symbols, uint32_t module,
                                       Dwarf_Die *function, uint64_t bias)
{
    Dwarf_Addr base, start = 0, end;

    dwarf_ranges(function, 0, &base, &start, &end);

    const struct symbol *entry = symbols_find(symbols, module, start + bias);

    return (struct source_location){entry->file, entry->line};
}

size_t scopes_at(struct scopes *scopes, struct symbols *symbols, uint32_t module, uint64_t address,
                 struct function_scope found[MAX_SCOPES])
{
    Dwarf_Die unit, die;
    size_t count = 0;
    uint64_t in_file = address;
    const struct unit_functions *functions = functions_at(scopes, symbols, module, &address, &unit);

    if (functions == NULL || !find_function(functions, address, &die))
        return 0;
    found[count++] = describe(scopes, &die);
    if (found->declared.file == NULL)
        found->declared = entry_of(symbols, module, &die, in_file - address);
    while (count < MAX_SCOPES && descend(&die, address))
        if (dwarf_tag(&die) == DW_TAG_inlined_subroutine)
            found[count++] = describe(scopes, &die);
    return count;
}

struct declaration_reader {
    struct scopes *scopes;
    struct unit_functions *functions;
};

static int add_declaration(Dwarf_Die *die, void *data)
{
    const struct declaration_reader *reader = data;
    struct function_scope scope = describe(reader->scopes, die);

    if (scope.symbol != NULL && *scope.symbol != '.' && scope.declared.file != NULL)
        *ARRAY_ADD(reader->functions->declarations) = scope;
    return DWARF_CB_OK;
}

const char *scopes_declared_before(struct scopes *scopes, struct symbols *symbols, uint32_t module,
                                   uint64_t address, struct source_location location)
{
    struct function_scope best = {0};
    Dwarf_Die unit;
    struct unit_functions *functions = functions_at(scopes, symbols, module, &address, &unit);

    if (functions == NULL)
        return NULL;
    if (!functions->has_declarations)
        dwarf_getfuncs(&unit, add_declaration, &(struct declaration_reader){scopes, functions}, 0);
    functions->has_declarations = true;
    EACH (scope, functions->declarations) {
        if (scope->declared.line > best.declared.line && scope->declared.line <= location.line &&
            strcmp(basename(scope->declared.file), basename(location.file)) == 0)
            best = *scope;
    }
    return best.symbol;
}

void scopes_free(struct scopes *scopes)
{
    EACH (unit, scopes->functions) {
        free(unit->ranges.items);
        free(unit->declarations.items);
    }
    free(scopes->functions.items);
    intern_free(&scopes->units);
    intern_free(&scopes->paths);
}
