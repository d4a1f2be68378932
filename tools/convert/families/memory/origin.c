#include "tools/convert/families/memory/origin.h"

#include "common/symbols/own_line.h"

#include <stdlib.h>
#include <string.h>

#define NO_TEXT UINT32_MAX

static bool starts_with_any(const char *text, const char *const *starts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (strncmp(text, starts[i], strlen(starts[i])) == 0)
            return true;
    }
    return false;
}

static bool is_runtime_module(const char *path)
{
    static const char *const names[] = {
        "libc.so",     "libc-2.",   "ld-linux", "libpthread", "libstdc++.", "libc++",  "libgcc_s.",
        "libgfortran", "libifcore", "libgomp",  "libomp.",    "libiomp",    "libtrace"};

    return starts_with_any(basename(path), names, COUNT_OF(names));
}

/* The standard library's templates are compiled into the program, as is the start-up code. */
static bool is_runtime_function(const char *symbol)
{
    static const char *const starts[] = {"_ZNS",           "_ZNKS", "_ZSt", "_ZN9__gnu_cxx",
                                         "_ZNK9__gnu_cxx", "_ZZNS", "_Znw", "_Zna"};

    return starts_with_any(symbol, starts, COUNT_OF(starts)) || strcmp(symbol, "_start") == 0;
}

static uint32_t intern_readable(struct intern *texts, const char *symbol)
{
    char *name = symbols_readable(symbol);
    uint32_t id = intern_text(texts, name);

    free(name);
    return id;
}

static struct frame_facts learn(struct origins *origins, struct assembly *assembly, uint32_t module,
                                uint64_t address)
{
    const struct symbol *symbol = symbols_find(assembly->symbols, module, address);
    struct intern *texts = &origins->texts;
    struct frame_facts facts = {
        OF_RUNTIME, {intern_text(texts, symbol->name), intern_text(texts, ""), 0, NO_TEXT}};
    struct own_line line;

    if (is_runtime_module(symbol->module))
        return facts;
    if (!own_line_find(&assembly->scopes, assembly->symbols, module, address, &line)) {
        facts.standing = is_runtime_function(symbol->mangled) ? OF_RUNTIME : OF_LIBRARY;
        return facts;
    }
    facts.standing = OF_SOURCE;
    facts.origin.file = intern_text(texts, line.place.file);
    facts.origin.line = line.place.line;
    if (line.inlined != NULL)
        facts.origin.function = intern_readable(texts, line.inlined);
    if (line.callee != NULL)
        facts.origin.via = intern_readable(texts, line.callee);
    return facts;
}

static struct frame_facts facts_of(struct origins *origins, struct assembly *assembly,
                                   const struct process *process, uint64_t return_address)
{
    uint64_t key[2] = {0, return_address - 1};
    bool is_new;
    uint32_t id;

    key[0] = process_module(process, &key[1]);
    id = intern(&origins->addresses, key, sizeof key, &is_new);
    if (is_new)
        *ARRAY_ADD(origins->frames) = learn(origins, assembly, (uint32_t)key[0], key[1]);
    return origins->frames.items[id];
}

struct origin origin_of(struct origins *origins, struct assembly *assembly,
                        const struct process *process, const uint64_t *stack, size_t depth)
{
    struct frame_facts callee = facts_of(origins, assembly, process, stack[0]), best = callee;

    best.origin.via = best.origin.function;
    for (size_t i = 1; i < depth && best.standing != OF_SOURCE; i++) {
        struct frame_facts frame = facts_of(origins, assembly, process, stack[i]);

        if (i == 1 || frame.standing > best.standing) {
            best = frame;
            if (best.origin.via == NO_TEXT)
                best.origin.via = callee.origin.function;
        }
        callee = frame;
    }
    return best.origin;
}

void origins_free(struct origins *origins)
{
    intern_free(&origins->texts);
    intern_free(&origins->addresses);
    free(origins->frames.items);
}
