#include "tools/convert/families/samples/frames.h"

#include "common/base/bounds.h"
#include "common/base/libraries.h"
#include "common/format/names.h"
#include "common/format/samples.h"
#include "tools/convert/merge/code_names.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

void frames_begin(struct frames *frames, struct merged_run *run)
{
    *frames = (struct frames){.run = run,
                              .callees = {.symbols = run->symbols, .stripped = &frames->stripped}};
}

static OTF2_RegionRef define_function(struct frames *frames, const char *name, const char *symbol,
                                      struct source_location declared, OTF2_RegionRole role)
{
    return define_region(&frames->run->definitions,
                         &(struct region_definition){name, symbol, declared.file, declared.line,
                                                     OTF2_PARADIGM_SAMPLING, role});
}

static OTF2_SourceCodeLocationRef define_line(struct frames *frames, struct source_location line)
{
    return line.file != NULL && line.line != 0
               ? define_source_location(&frames->run->definitions, line.file, line.line)
               : OTF2_UNDEFINED_SOURCE_CODE_LOCATION;
}

static char *name_of_stub(const char *symbol)
{
    char *function = symbols_readable(symbol), *name = xasprintf("%s@plt", function);

    free(function);
    return name;
}

static char *name_by_address(struct frames *frames, uint32_t module, const char *path,
                             uint64_t address)
{
    struct symbols *symbols = frames->run->symbols;

    /* Code outside any module, such as generated code, has no function bounds that we could find.
     * Nor do we look for them in a file that has changed since the run. */
    if (module >= symbols_module_count(symbols))
        return xstrdup(path);

    const char *callee = callee_of_stub(&frames->callees, module, address);

    if (callee != NULL)
        return name_of_stub(callee);
    if (symbols_file(symbols, module) != NULL)
        address =
            stripped_function_at(&frames->stripped, symbols_file(symbols, module), address).start;
    return xasprintf("%s+0x%" PRIx64, basename(path), address);
}

static OTF2_RegionRef define_by_address(struct frames *frames, uint32_t module, const char *path,
                                        uint64_t address)
{
    char *name = name_by_address(frames, module, path, address);
    OTF2_RegionRef region =
        define_function(frames, name, name, (struct source_location){0}, OTF2_REGION_ROLE_FUNCTION);

    free(name);
    return region;
}

/* Clang's outlined OpenMP bodies, whose names start with a dot, are named after the function that
 * they were written in. */
static OTF2_RegionRef define_scope(struct frames *frames, const struct process *process,
                                   uint64_t code_address, const char *symbol,
                                   struct source_location declared)
{
    struct symbol body = {.name = symbol, .file = declared.file, .line = declared.line};
    char *name = *symbol == '.' && declared.file != NULL
                     ? code_names_source_function(frames->run, process, code_address, &body)
                     : symbols_readable(symbol);
    OTF2_RegionRef region =
        define_function(frames, name, symbol, declared, OTF2_REGION_ROLE_FUNCTION);

    free(name);
    return region;
}

/* Fills `scopes`, of which there is at least one, and the line that the innermost is at. */
static size_t find_scopes(struct frames *frames, uint32_t module, uint64_t address,
                          struct function_scope scopes[MAX_SCOPES], struct source_location *line)
{
    struct merged_run *run = frames->run;
    struct function_symbol function;
    size_t count = 0;

    if (frames->has_library_lines ||
        library_kind_of(symbols_path(run->symbols, module)) == LIBRARY_NONE) {
        const struct symbol *symbol = symbols_find(run->symbols, module, address);

        *line = (struct source_location){symbol->file, symbol->line};
        count = scopes_at(&run->scopes, run->symbols, module, address, scopes);
    }
    if (symbols_function_at(run->symbols, module, address, &function))
        scopes[0].symbol = function.mangled;
    return count > 0 ? count : 1;
}

/* Fills `frame`, and returns the number of its functions. */
static size_t describe_frame(struct frames *frames, const struct process *process,
                             uint64_t code_address, struct sampled_frame *frame)
{
    struct merged_run *run = frames->run;
    uint64_t address = code_address;
    uint32_t module = process_module(process, &address);
    const char *path = symbols_path(run->symbols, module);
    struct function_scope scopes[MAX_SCOPES] = {0};
    struct source_location own_line = {0};
    size_t count = find_scopes(frames, module, address, scopes, &own_line);
    char *build_id = symbols_build_id(run->symbols, module);

    frame->address = module < symbols_module_count(run->symbols) ? address : 0;
    frame->build_id =
        *build_id != '\0' ? define_string(&run->definitions, build_id) : OTF2_UNDEFINED_STRING;
    free(build_id);
    frame->module = define_string(&run->definitions, path);
    for (size_t i = 0; i < count; i++) {
        struct source_location line = i + 1 < count ? scopes[i + 1].called : own_line;

        frame->functions[i].region =
            scopes[i].symbol != NULL
                ? define_scope(frames, process, code_address, scopes[i].symbol, scopes[i].declared)
                : define_by_address(frames, module, path, address);
        frame->functions[i].line = define_line(frames, line);
        if (line.file != NULL)
            sources_add_compiled(&frames->sources, run->symbols, module, address, line.file);
    }
    return count;
}

static size_t artificial_frame(struct frames *frames, const char *name, const char *module,
                               OTF2_RegionRole role, struct sampled_frame *frame)
{
    frame->address = 0;
    frame->module = define_string(&frames->run->definitions, module);
    frame->build_id = OTF2_UNDEFINED_STRING;
    frame->functions[0].region =
        define_function(frames, name, name, (struct source_location){0}, role);
    frame->functions[0].line = OTF2_UNDEFINED_SOURCE_CODE_LOCATION;
    return 1;
}

static uint32_t distinct_id(struct frames *frames, const struct sampled_frame *frame, size_t count)
{
    return intern(&frames->distinct, frame,
                  offsetof(struct sampled_frame, functions) + count * sizeof(struct frame_function),
                  NULL);
}

uint32_t frames_id(struct frames *frames, const struct process *process, uint64_t code_address)
{
    uint64_t address = code_address;
    uint32_t module = process_module(process, &address);
    uint64_t key[2] = {module, address};
    bool is_new;
    uint32_t id = intern(&frames->addresses, key, sizeof key, &is_new);
    struct sampled_frame frame;
    size_t count;

    if (!is_new)
        return frames->frame_at.items[id];
    if (code_address == SAMPLES_UNKNOWN_CALLERS)
        count =
            artificial_frame(frames, "[unknown callers]", "", OTF2_REGION_ROLE_ARTIFICIAL, &frame);
    else if (code_address == SAMPLES_TRACER)
        count = artificial_frame(frames, "[tprof]", "tprof", OTF2_REGION_ROLE_WRAPPER, &frame);
    else
        count = describe_frame(frames, process, code_address, &frame);
    return *ARRAY_ADD(frames->frame_at) = distinct_id(frames, &frame, count);
}

uint32_t frames_python_id(struct frames *frames, const struct process *process,
                          const struct record *code, uint32_t line)
{
    const struct samples_python_code *head = RECORD_AS(code, struct samples_python_code);
    const char *name = record_text(code, sizeof *head);
    const char *file = record_text(code, sizeof *head + strlen(name) + 1);
    struct sampled_frame frame = {.module = define_string(&frames->run->definitions, MODULE_PYTHON),
                                  .build_id = OTF2_UNDEFINED_STRING};

    sources_add_script(&frames->sources, process, file);
    if (*name == '\0')
        name = "[unknown Python function]";
    frame.functions[0] = (struct frame_function){
        define_function(frames, name, name,
                        (struct source_location){file, head != NULL ? head->first_line : 0},
                        OTF2_REGION_ROLE_FUNCTION),
        define_line(frames, (struct source_location){file, line})};
    return distinct_id(frames, &frame, 1);
}

uint32_t frames_common_id(struct frames *frames, uint32_t id, uint32_t other)
{
    const struct frame_function *others = frames_get(frames, other)->functions;
    size_t most = least_of(frames_function_count(frames, id), frames_function_count(frames, other));
    size_t count = 0;
    struct sampled_frame frame;

    memcpy(&frame, frames_get(frames, id), intern_size(&frames->distinct, id));
    while (count < most &&
           regions_are_alike(&frames->run->definitions, frame.functions[count].region,
                             others[count].region) &&
           (count == 0 || frame.functions[count - 1].line == others[count - 1].line))
        count++;
    return count > 0 ? distinct_id(frames, &frame, count) : NO_FRAME;
}

const struct sampled_frame *frames_get(const struct frames *frames, uint32_t id)
{
    return intern_key(&frames->distinct, id);
}

size_t frames_function_count(const struct frames *frames, uint32_t id)
{
    return (intern_size(&frames->distinct, id) - offsetof(struct sampled_frame, functions)) /
           sizeof(struct frame_function);
}

void frames_free(struct frames *frames)
{
    intern_free(&frames->distinct);
    intern_free(&frames->addresses);
    free(frames->frame_at.items);
    sources_free(&frames->sources);
    callees_free(&frames->callees);
    stripped_functions_free(&frames->stripped);
}
