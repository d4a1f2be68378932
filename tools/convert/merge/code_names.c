#include "tools/convert/merge/code_names.h"

#include "common/symbols/own_line.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A return address lies just past its call, possibly on the next line. */
const struct symbol *code_names_caller(struct merged_run *run, const struct process *process,
                                       uint64_t return_address)
{
    return merged_run_symbol(run, process, return_address - 1);
}

/* Without debug information, a call is named by its return address: "function+0x1c". */
static char *function_and_offset(const struct symbol *symbol)
{
    return symbol->is_named ? xasprintf("%s+0x%" PRIx64, symbol->name, symbol->offset + 1)
                            : xstrdup(symbol->name);
}

OTF2_SourceCodeLocationRef
code_names_call_site(struct merged_run *run, const struct process *process, uint64_t return_address)
{
    const struct symbol *symbol = code_names_caller(run, process, return_address);
    uint64_t address = return_address - 1;
    uint32_t module = process_module(process, &address);
    struct own_line own;

    if (own_line_find(&run->scopes, run->symbols, module, address, &own))
        return define_source_location(&run->definitions, own.location.file, own.location.line);
    if (symbol->file != NULL)
        return define_source_location(&run->definitions, symbol->file, symbol->line);

    char *text = function_and_offset(symbol);
    OTF2_SourceCodeLocationRef site = define_source_location(&run->definitions, text, 0);

    free(text);
    return site;
}

/* Clang names an outlined OpenMP body ".omp_outlined.", whatever function it came from. That
 * function is the last one declared before the body's line. */
char *code_names_source_function(struct merged_run *run, const struct process *process,
                                 uint64_t address, const struct symbol *symbol)
{
    uint32_t module = process_module(process, &address);
    const char *function =
        *symbol->name != '.'
            ? NULL
            : scopes_declared_before(&run->scopes, run->symbols, module, address,
                                     (struct source_location){symbol->file, symbol->line});

    return function != NULL ? symbols_readable(function) : xstrdup(symbol->name);
}

static bool is_from_clang(struct symbols *symbols, uint32_t module, uint64_t address)
{
    const char *producer = symbols_producer(symbols, module, address);

    return producer != NULL && strstr(producer, "clang") != NULL;
}

/* A construct may have been inlined into another function. Only Clang's debug information says so
 * reliably: GCC attributes its calls of the runtime to whatever code came before them. */
static char *function_of_construct(struct merged_run *run, const struct process *process,
                                   uint64_t code_address, const struct symbol *symbol)
{
    struct function_scope chain[MAX_SCOPES];
    uint64_t address = code_address;
    uint32_t module = process_module(process, &address);
    size_t depth = is_from_clang(run->symbols, module, address)
                       ? scopes_at(&run->scopes, run->symbols, module, address, chain)
                       : 0;
    const char *inlined = depth > 1 ? chain[depth - 1].symbol : NULL;

    return inlined != NULL && *inlined != '.'
               ? symbols_readable(inlined)
               : code_names_source_function(run, process, code_address, symbol);
}

char *code_names_construct(struct merged_run *run, const struct process *process,
                           const char *prefix, uint64_t return_address)
{
    const struct symbol *symbol = code_names_caller(run, process, return_address);
    char *where, *name;

    if (symbol->file != NULL) {
        where = function_of_construct(run, process, return_address - 1, symbol);
        name = xasprintf("%s %s@%s:%" PRIu32, prefix, where, basename(symbol->file), symbol->line);
    } else {
        bool starts_outlined_body = strchr(symbol->mangled, '.') != NULL && symbol->offset == 0;

        where = starts_outlined_body ? xstrdup(symbol->mangled) : function_and_offset(symbol);
        name = xasprintf("%s %s", prefix, where);
    }
    free(where);
    return name;
}
