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

static struct frame_origin describe_frame(struct origins *origins, struct merged_run *run,
                                          uint32_t module, uint64_t address)
{
    const struct symbol *symbol = symbols_find(run->symbols, module, address);
    struct intern *texts = &origins->texts;
    struct frame_origin frame = {
        CODE_OF_RUNTIME, {intern_text(texts, symbol->name), intern_text(texts, ""), 0, NO_TEXT}};
    struct own_line line;

    if (is_runtime_module(symbol->module))
        return frame;
    if (!own_line_find(&run->scopes, run->symbols, module, address, &line)) {
        frame.kind = is_runtime_function(symbol->mangled) ? CODE_OF_RUNTIME : CODE_OF_LIBRARY;
        return frame;
    }
    frame.kind = CODE_WITH_SOURCE;
    frame.origin.file = intern_text(texts, line.location.file);
    frame.origin.line = line.location.line;
    if (line.inlined != NULL)
        frame.origin.function = intern_readable(texts, line.inlined);
    if (line.callee != NULL)
        frame.origin.via = intern_readable(texts, line.callee);
    return frame;
}

static struct frame_origin frame_at(struct origins *origins, struct merged_run *run,
                                    const struct process *process, uint64_t return_address)
{
    uint64_t key[2] = {0, return_address - 1};
    bool is_new;
    uint32_t id;

    key[0] = process_module(process, &key[1]);
    id = intern(&origins->addresses, key, sizeof key, &is_new);
    if (is_new)
        *ARRAY_ADD(origins->frames) = describe_frame(origins, run, (uint32_t)key[0], key[1]);
    return origins->frames.items[id];
}

struct origin origin_of(struct origins *origins, struct merged_run *run,
                        const struct process *process, const uint64_t *stack, size_t depth)
{
    struct frame_origin callee = frame_at(origins, run, process, stack[0]), best = callee;

    best.origin.via = best.origin.function;
    for (size_t i = 1; i < depth && best.kind != CODE_WITH_SOURCE; i++) {
        struct frame_origin frame = frame_at(origins, run, process, stack[i]);

        if (i == 1 || frame.kind > best.kind) {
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
