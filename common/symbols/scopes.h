/* Finds the scopes at a code address in DWARF: the function that has the code, and the chain of
 * functions that were inlined there. */
#ifndef TPROF_SYMBOLS_SCOPES_H
#define TPROF_SYMBOLS_SCOPES_H
#include "common/base/intern.h"
#include "common/symbols/symbols.h"

/* Functions that are inlined more deeply than this count as part of the last scope. */
#define MAX_SCOPES 64

struct source_location {
    const char *file; /* NULL if unknown */
    uint32_t line;
};

struct function_scope {
    const char *symbol; /* mangled where DWARF has that; NULL if it has no name */
    struct source_location declared, called; /* `called` is known only if it was inlined */
};

struct function_range {
    Dwarf_Addr start, end;
    Dwarf_Die die;
};
typedef ARRAY(struct function_range) range_array;

struct unit_functions {
    range_array ranges;
    bool has_declarations; /* the declarations are read on first use */
    ARRAY(struct function_scope) declarations;
};

/* A cache of the compilation units that have been searched. All zeros is empty. */
struct scopes {
    struct intern units, paths;
    ARRAY(struct unit_functions) functions; /* for each unit */
};

/* Fills `found`, outermost first, and returns how many scopes there are: 0 without debug
 * information. The texts are valid as long as `scopes` and `symbols`. */
size_t scopes_at(struct scopes *scopes, struct symbols *symbols, uint32_t module, uint64_t address,
                 struct function_scope found[MAX_SCOPES]);

/* Returns the symbol of the last function that is declared at or before `location` in the unit that
 * holds `address`, or NULL. A compiler's own functions, whose names start with a dot, are
 * skipped. */
const char *scopes_declared_before(struct scopes *scopes, struct symbols *symbols, uint32_t module,
                                   uint64_t address, struct source_location location);

void scopes_free(struct scopes *scopes);

#endif
