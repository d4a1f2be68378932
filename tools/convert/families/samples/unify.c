/* Names the processes' trees of code addresses, and joins them into the calling contexts of
 * samples.otf2. A context is a real frame; what was inlined there is in its properties. */
#include "common/format/names.h"
#include "common/symbols/scopes.h"
#include "common/symbols/stripped.h"
#include "tools/convert/families/samples/events.h"
#include "tools/convert/merge/core_definitions.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* What lies at an address, as a key: its module, then the functions from the real one inwards. */
struct frame {
    OTF2_StringRef module;
    struct frame_function {
        OTF2_RegionRef region;
        OTF2_SourceCodeLocationRef line;
    } functions[MAX_SCOPES];
};

struct calling_context {
    uint32_t frame, parent;
};

struct process_tree {
    struct process *process;
    struct samples_context *contexts;
    size_t count;
};

struct samples_unifier {
    struct merged_run *run;
    ARRAY(struct process_tree) trees;
    struct intern clocks, frames, contexts, addresses;
    ARRAY(uint32_t) frame_at; /* for each of `addresses` */
    struct scopes scopes;
    struct stripped_functions unnamed;
    OTF2_StringRef perf_name, timer_name, module_name, inlined_name, inlined_line_name;
};

static void *unify_begin(struct merged_run *run)
{
    struct samples_unifier *unifier = xcalloc(1, sizeof *unifier);

    unifier->run = run;
    return unifier;
}

static void unify_process(void *state, struct merged_run *run, struct process *process,
                          const struct records *digest)
{
    struct samples_unifier *unifier = state;
    struct record record;

    (void)run;
    for (size_t cursor = 0; records_next(digest, &cursor, &record);) {
        const struct samples_clock *clocks = record.data;

        if (record.kind == SAMPLES_CONTEXTS)
            *ARRAY_ADD(unifier->trees) =
                (struct process_tree){process, xmemdup(record.data, record.size),
                                      record.size / sizeof(struct samples_context)};
        for (size_t i = 0; record.kind == SAMPLES_CLOCKS && i < record.size / sizeof *clocks; i++)
            process_map(process, OTF2_MAPPING_INTERRUPT_GENERATOR, i,
                        intern(&unifier->clocks, &clocks[i], sizeof *clocks, NULL));
    }
}

static OTF2_RegionRef define_function(struct samples_unifier *unifier, const char *name,
                                      const char *symbol, struct source_location declared,
                                      OTF2_RegionRole role)
{
    return define_region(&unifier->run->definitions,
                         &(struct region_definition){name, symbol, declared.file, declared.line,
                                                     OTF2_PARADIGM_SAMPLING, role});
}

static OTF2_SourceCodeLocationRef define_line(struct samples_unifier *unifier,
                                              struct source_location line)
{
    return line.file != NULL && line.line != 0
               ? define_source_location(&unifier->run->definitions, line.file, line.line)
               : OTF2_UNDEFINED_SOURCE_CODE_LOCATION;
}

static char *name_by_address(struct samples_unifier *unifier, uint32_t module, const char *path,
                             uint64_t address)
{
    struct symbols *symbols = unifier->run->symbols;

    /* Generated code has no bounds that we know, and the file at `path` may be another by now. */
    if (module >= symbols_module_count(symbols))
        return xstrdup(path);
    if (symbols_problem(symbols, module) == NULL)
        address = stripped_function_start(&unifier->unnamed, path, address);
    return xasprintf("%s+0x%" PRIx64, basename(path), address);
}

static OTF2_RegionRef define_unnamed(struct samples_unifier *unifier, uint32_t module,
                                     const char *path, uint64_t address)
{
    char *name = name_by_address(unifier, module, path, address);
    OTF2_RegionRef region = define_function(unifier, name, name, (struct source_location){0},
                                            OTF2_REGION_ROLE_FUNCTION);

    free(name);
    return region;
}

/* Clang's outlined OpenMP bodies, whose names start with a dot, take the name of their author. */
static OTF2_RegionRef define_scope(struct samples_unifier *unifier, const struct process *process,
                                   uint64_t code_address, const char *symbol,
                                   struct source_location declared)
{
    struct symbol body = {.name = symbol, .file = declared.file, .line = declared.line};
    char *name = *symbol == '.' && declared.file != NULL
                     ? code_names_source_function(unifier->run, process, code_address, &body)
                     : symbols_readable(symbol);
    OTF2_RegionRef region =
        define_function(unifier, name, symbol, declared, OTF2_REGION_ROLE_FUNCTION);

    free(name);
    return region;
}

/* Returns the number of its functions. */
static size_t describe_frame(struct samples_unifier *unifier, const struct process *process,
                             uint64_t code_address, struct frame *frame)
{
    struct merged_run *run = unifier->run;
    uint64_t address = code_address;
    uint32_t module = process_module(process, &address);
    const struct symbol *symbol = symbols_find(run->symbols, module, address);
    struct function_scope scopes[MAX_SCOPES] = {0};
    size_t count = scopes_at(&unifier->scopes, run->symbols, module, address, scopes);
    struct source_location own_line = {symbol->file, symbol->line};

    count += count == 0;
    scopes[0].symbol = symbol->is_named ? symbol->mangled : scopes[0].symbol;
    frame->module = define_string(&run->definitions, symbol->module);
    for (size_t i = 0; i < count; i++) {
        frame->functions[i].region =
            scopes[i].symbol != NULL
                ? define_scope(unifier, process, code_address, scopes[i].symbol, scopes[i].declared)
                : define_unnamed(unifier, module, symbol->module, address);
        frame->functions[i].line =
            define_line(unifier, i + 1 < count ? scopes[i + 1].called : own_line);
    }
    return count;
}

static size_t invent_frame(struct samples_unifier *unifier, const char *name, const char *module,
                           OTF2_RegionRole role, struct frame *frame)
{
    frame->module = define_string(&unifier->run->definitions, module);
    frame->functions[0].region =
        define_function(unifier, name, name, (struct source_location){0}, role);
    frame->functions[0].line = OTF2_UNDEFINED_SOURCE_CODE_LOCATION;
    return 1;
}

static uint32_t frame_of(struct samples_unifier *unifier, const struct process *process,
                         uint64_t code_address)
{
    uint64_t address = code_address;
    uint32_t module = process_module(process, &address);
    uint64_t key[2] = {module, address};
    bool is_new;
    uint32_t id = intern(&unifier->addresses, key, sizeof key, &is_new);
    struct frame frame;
    size_t count;

    if (!is_new)
        return unifier->frame_at.items[id];
    if (code_address == SAMPLES_UNKNOWN_CALLERS)
        count = invent_frame(unifier, "[unknown callers]", "", OTF2_REGION_ROLE_ARTIFICIAL, &frame);
    else if (code_address == SAMPLES_TRACER)
        count = invent_frame(unifier, "[tprof]", "tprof", OTF2_REGION_ROLE_WRAPPER, &frame);
    else
        count = describe_frame(unifier, process, code_address, &frame);
    return *ARRAY_ADD(unifier->frame_at) = intern(
               &unifier->frames, &frame,
               offsetof(struct frame, functions) + count * sizeof(struct frame_function), NULL);
}

static void unify_tree(struct samples_unifier *unifier, const struct process_tree *tree)
{
    for (size_t i = 0; i < tree->count; i++) {
        struct calling_context context = {
            frame_of(unifier, tree->process, tree->contexts[i].address),
            process_mapped(tree->process, OTF2_MAPPING_CALLING_CONTEXT, tree->contexts[i].parent)};

        process_map(tree->process, OTF2_MAPPING_CALLING_CONTEXT, i,
                    intern(&unifier->contexts, &context, sizeof context, NULL));
    }
}

/* Sampled functions are defined last, since a reader that meets two regions of one name, such as
 * MPI_Send, goes by the first. */
static void unify_end(void *state, struct merged_run *run)
{
    struct samples_unifier *unifier = state;
    struct definitions *definitions = &run->definitions;

    for (size_t i = 0; i < unifier->trees.count; i++)
        unify_tree(unifier, &unifier->trees.items[i]);
    if (intern_count(&unifier->clocks) == 0)
        return;
    unifier->perf_name = define_string(definitions, "perf cpu-clock");
    unifier->timer_name = define_string(definitions, "CPU-time timer");
    unifier->module_name = define_string(definitions, PROPERTY_MODULE);
    unifier->inlined_name = define_string(definitions, PROPERTY_INLINED);
    unifier->inlined_line_name = define_string(definitions, PROPERTY_INLINED_LINE);
}

static void write_property(OTF2_GlobalDefWriter *writer, uint32_t context, OTF2_StringRef name,
                           OTF2_Type type, uint32_t reference)
{
    OTF2_GlobalDefWriter_WriteCallingContextProperty(writer, context, name, type,
                                                     (OTF2_AttributeValue){.uint32 = reference});
}

static const struct frame *frame_in(const struct samples_unifier *unifier, uint32_t context)
{
    return intern_key(
        &unifier->frames,
        ((const struct calling_context *)intern_key(&unifier->contexts, context))->frame);
}

static void write_context(const struct samples_unifier *unifier, OTF2_GlobalDefWriter *writer,
                          uint32_t id)
{
    const struct calling_context *context = intern_key(&unifier->contexts, id);
    const struct frame *frame = frame_in(unifier, id);
    size_t count = intern_size(&unifier->frames, context->frame) / sizeof(struct frame_function);

    OTF2_GlobalDefWriter_WriteCallingContext(writer, id, frame->functions[0].region,
                                             frame->functions[0].line, context->parent);
    if (context->parent == OTF2_UNDEFINED_CALLING_CONTEXT ||
        frame_in(unifier, context->parent)->module != frame->module)
        write_property(writer, id, unifier->module_name, OTF2_TYPE_STRING, frame->module);
    for (size_t i = 1; i < count; i++) {
        write_property(writer, id, unifier->inlined_name, OTF2_TYPE_REGION,
                       frame->functions[i].region);
        if (frame->functions[i].line != OTF2_UNDEFINED_SOURCE_CODE_LOCATION)
            write_property(writer, id, unifier->inlined_line_name, OTF2_TYPE_SOURCE_CODE_LOCATION,
                           frame->functions[i].line);
    }
}

static void write_samples(void *state, OTF2_GlobalDefWriter *writer)
{
    const struct samples_unifier *unifier = state;

    for (uint32_t id = 0; id < intern_count(&unifier->contexts); id++)
        write_context(unifier, writer, id);
    for (uint32_t id = 0; id < intern_count(&unifier->clocks); id++) {
        const struct samples_clock *clock = intern_key(&unifier->clocks, id);

        OTF2_GlobalDefWriter_WriteInterruptGenerator(
            writer, id, clock->source == SAMPLES_BY_PERF ? unifier->perf_name : unifier->timer_name,
            OTF2_INTERRUPT_GENERATOR_MODE_TIME, OTF2_BASE_DECIMAL, -9, clock->period_ns);
    }
}

static void release(void *state)
{
    struct samples_unifier *unifier = state;

    for (size_t i = 0; i < unifier->trees.count; i++)
        free(unifier->trees.items[i].contexts);
    free(unifier->trees.items);
    free(unifier->frame_at.items);
    intern_free(&unifier->clocks);
    intern_free(&unifier->frames);
    intern_free(&unifier->contexts);
    intern_free(&unifier->addresses);
    scopes_free(&unifier->scopes);
    stripped_functions_free(&unifier->unnamed);
    free(unifier);
}

const struct family samples_family = {.convert_begin = samples_convert_begin,
                                      .convert_record = samples_convert_record,
                                      .convert_thread_end = samples_convert_thread_end,
                                      .convert_end = samples_convert_end,
                                      .unify_begin = unify_begin,
                                      .unify_process = unify_process,
                                      .unify_end = unify_end,
                                      .write_samples = write_samples,
                                      .release = release};
