/* The function at a code address and those that were inlined there, from DWARF. */
#ifndef TPROF_SYMBOLS_SCOPES_H
#define TPROF_SYMBOLS_SCOPES_H
#include "common/base/intern.h"
#include "common/symbols/symbols.h"

/* Deeper ones count as part of the last. */
#define MAX_SCOPES 64

struct source_location {
    const char *file; /* NULL if unknown */
    uint32_t line;
};

struct function_scope {
    const char *symbol; /* mangled where DWARF has that; NULL if it has no name */
    struct source_location declared, called;
};

struct function_range {
    Dwarf_Addr start, end;
    Dwarf_Die die;
};
typedef ARRAY(struct function_range) range_array;

struct unit_functions {
    range_array ranges;
    bool has_declarations; /* they are read on demand */
    ARRAY(struct function_scope) declarations;
};

/* All zeros is empty. */
struct scopes {
    struct intern units, paths;
    ARRAY(struct unit_functions) functions; /* for each unit */
};

/* Fills `found`, outermost first, and returns how many: 0 without debug information. The texts hold
 * as long as `scopes` and `symbols`. */
size_t scopes_at(struct scopes *scopes, struct symbols *symbols, uint32_t module, uint64_t address,
                 struct function_scope found[MAX_SCOPES]);

/* The symbol of the last function that is declared up to `location` in the unit that holds
 * `address`, or NULL. A compiler's own functions, whose names start with a dot, are passed over. */
const char *scopes_declared_before(struct scopes *scopes, struct symbols *symbols, uint32_t module,
                                   uint64_t address, struct source_location location);

void scopes_free(struct scopes *scopes);

#endif
