#include "libtrace/record/filter/library.h"

#include "common/filter/rules.h"
#include "common/symbols/symbols.h"
#include "libtrace/adapter.h"

static struct rules *rules;
static struct symbols *symbols;

static bool load(const char *path, char *error, size_t error_size)
{
    rules = rules_load(path, error, error_size);
    return rules != NULL;
}

static bool excludes_function(const char *module, uint64_t address)
{
    if (symbols == NULL)
        symbols = symbols_new();
    const struct symbol *symbol =
        symbols_find(symbols, symbols_add_module(symbols, module, NULL, 0), address);

    if (symbol->file == NULL && rules_name_files(rules))
        tprof_warn("the filter's file rules miss functions of %s: build it with -g", module);
    return rules_exclude(rules, symbol->name, symbol->mangled, symbol->file);
}

static bool excludes_name(const char *name)
{
    return rules_exclude(rules, name, name, NULL);
}

TPROF_EXPORT const struct tprof_filter tprof_filter = {load, excludes_function, excludes_name};
