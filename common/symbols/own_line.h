/* Finds the line of the program's own source behind an address. The address may lie in code that
 * was inlined there from a system header, such as that of std::vector. */
#ifndef TPROF_SYMBOLS_OWN_LINE_H
#define TPROF_SYMBOLS_OWN_LINE_H
#include "common/symbols/scopes.h"

/* The texts are valid as long as the scopes and symbols that they came from. Function names are
 * mangled. */
struct own_line {
    struct source_location location;
    const char *inlined; /* the function that has the line, if it was inlined; else NULL */
    const char *callee;  /* the inlined function of a system header that the line calls, or NULL */
};

bool is_system_header(const char *path);

/* Finds the innermost line at `address` that is not in a system header. Returns false if there is
 * none, or no debug information. */
bool own_line_find(struct scopes *scopes, struct symbols *symbols, uint32_t module,
                   uint64_t address, struct own_line *found);

#endif
