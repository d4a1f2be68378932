#include "common/symbols/own_line.h"

#include <string.h>

bool is_system_header(const char *path)
{
    static const char *const parts[] = {"/usr/include/", "/include/c++/", "/lib/gcc/",
                                        "/lib/clang/"};

    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (strstr(path, parts[i]) != NULL)
            return true;
    }
    return false;
}

bool own_line_find(struct scopes *scopes, struct symbols *symbols, uint32_t module,
                   uint64_t address, struct own_line *found)
{
    const struct symbol *symbol = symbols_find(symbols, module, address);
    struct function_scope chain[MAX_SCOPES];
    size_t depth = symbol->file != NULL ? scopes_at(scopes, symbols, module, address, chain) : 0;

    *found = (struct own_line){.location = {symbol->file, symbol->line}};
    while (found->location.file != NULL && is_system_header(found->location.file)) {
        if (depth < 2)
            return false;
        found->location = chain[--depth].called;
        found->callee = chain[depth].symbol;
    }
    found->inlined = depth > 1 ? chain[depth - 1].symbol : NULL;
    return found->location.file != NULL;
}
