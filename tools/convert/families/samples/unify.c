/* The second step of the samples family: joins the processes' trees of code addresses into the
 * calling contexts of samples.otf2. A context is a frame that was really on the stack. The
 * functions that were inlined there are stored as its properties, and so are the marks of a stack
 * that ends there. */
#include "common/base/map.h"
#include "common/base/sort.h"
#include "common/format/names.h"
#include "tools/convert/attributes.h"
#include "tools/convert/families/samples/entries.h"
#include "tools/convert/families/samples/events.h"
#include "tools/convert/families/samples/frames.h"

#include <stdlib.h>
#include <string.h>

#define NO_MARK UINT32_MAX

/* A mark, with the archive's ids. `value` is a region or a state. */
struct mark {
    uint32_t before; /* the stack's previous mark */
    uint32_t kind, value, site;
};

struct calling_context {
    uint32_t frame, parent, last_mark;
};

struct process_tree {
    struct process *process;
    struct samples_context *contexts;
    size_t count;
    struct records python;
};

enum context_property {
    MODULE,
    BUILD_ID,
    ADDRESS,
    CALLEE,
    INLINED,
    INLINED_LINE,
    OPEN_CALL,
    OPEN_CALL_SITE,
    THREAD_STATE,
    CONTEXT_PROPERTIES
};

static const struct {
    const char *name;
    OTF2_Type type;
} PROPERTIES[CONTEXT_PROPERTIES] = {
    [MODULE] = {PROPERTY_MODULE, OTF2_TYPE_STRING},
    [BUILD_ID] = {PROPERTY_BUILD_ID, OTF2_TYPE_STRING},
    [ADDRESS] = {PROPERTY_ADDRESS, OTF2_TYPE_UINT64},
    [CALLEE] = {PROPERTY_CALLEE, OTF2_TYPE_REGION},
    [INLINED] = {PROPERTY_INLINED, OTF2_TYPE_REGION},
    [INLINED_LINE] = {PROPERTY_INLINED_LINE, OTF2_TYPE_SOURCE_CODE_LOCATION},
    [OPEN_CALL] = {PROPERTY_OPEN_CALL, OTF2_TYPE_REGION},
    [OPEN_CALL_SITE] = {PROPERTY_OPEN_CALL_SITE, OTF2_TYPE_SOURCE_CODE_LOCATION},
    [THREAD_STATE] = {PROPERTY_THREAD_STATE, OTF2_TYPE_UINT32},
};

struct samples_unifier {
    ARRAY(struct process_tree) trees;
    struct intern clocks, contexts, marks;
    struct map callees; /* from a context to the region by which it has entered a library */
    struct frames frames;
    struct library_entries entries;
    OTF2_StringRef perf_name, timer_name, property_names[CONTEXT_PROPERTIES];
};

static void *unify_begin(struct merged_run *run)
{
    struct samples_unifier *unifier = xcalloc(1, sizeof *unifier);

    frames_begin(&unifier->frames, run);
    return unifier;
}

static bool asks_for_samples(const struct record *record)
{
    return record->kind == SPOOL_PROPERTY &&
           strcmp(record_text(record, 0), &PROPERTY_SAMPLES_ASKED_FOR[strlen(NAME_PREFIX)]) == 0;
}

static void unify_process(void *state, struct merged_run *run, struct process *process,
                          const struct records *digest)
{
    struct samples_unifier *unifier = state;
    struct process_tree tree = {.process = process};
    struct record record;

    for (size_t cursor = 0; records_next(digest, &cursor, &record);) {
        const struct samples_clock *clocks = record.data;

        if (record.kind == SAMPLES_CONTEXTS && tree.contexts == NULL) {
            tree.contexts = xmemdup(record.data, record.size);
            tree.count = record.size / sizeof *tree.contexts;
        }
        unifier->frames.has_library_lines |= asks_for_samples(&record);
        if (record.kind == SAMPLES_PYTHON_CODE)
            records_add(&tree.python, record.kind, record.data, record.size, NULL, 0);
        for (size_t i = 0; record.kind == SAMPLES_CLOCKS && i < record.size / sizeof *clocks; i++)
            process_map(process, OTF2_MAPPING_INTERRUPT_GENERATOR, i,
                        intern(&unifier->clocks, &clocks[i], sizeof *clocks, NULL));
    }
    if (tree.count > 0)
        attributes_map(run, process, PERIODS_ATTRIBUTE, ATTRIBUTE_PERIODS,
                       "The number of periods that this sample stands for");
    *ARRAY_ADD(unifier->trees) = tree;
}

/* Maps the id of each Python function to the cursor of its record. */
static struct map index_python(const struct records *python)
{
    struct map cursors = {0};
    struct record record;

    for (size_t at = 0, next = 0; records_next(python, &next, &record); at = next)
        if (record.size >= sizeof(struct samples_python_code))
            map_set(&cursors, ((const struct samples_python_code *)record.data)->id, at);
    return cursors;
}

static uint32_t frame_of(struct samples_unifier *unifier, const struct process_tree *tree,
                         const struct map *python, uint64_t word)
{
    if (samples_mark_of(word) != MARK_PYTHON)
        return frames_id(&unifier->frames, tree->process, word);

    size_t cursor = map_get(python, samples_value_of(word) >> SAMPLES_PYTHON_BITS);
    struct record code = {0};

    if (cursor != UINT32_MAX)
        records_next(&tree->python, &cursor, &code);
    return frames_python_id(&unifier->frames, tree->process, &code,
                            word & ((1 << SAMPLES_PYTHON_BITS) - 1));
}

static uint32_t add_mark(struct samples_unifier *unifier, const struct process *process,
                         uint32_t before, uint64_t word)
{
    uint32_t value = (uint32_t)word;
    struct mark mark = {before, samples_mark_of(word), value, OTF2_UNDEFINED_SOURCE_CODE_LOCATION};

    if (mark.kind == MARK_CALL) {
        mark.value = process_mapped(process, OTF2_MAPPING_REGION, value);
        mark.site = process_mapped(process, OTF2_MAPPING_SOURCE_CODE_LOCATION, value);
    }
    return intern(&unifier->marks, &mark, sizeof mark, NULL);
}

static const struct calling_context *context_at(const struct samples_unifier *unifier, uint32_t id)
{
    return intern_key(&unifier->contexts, id);
}

/* Returns the context below which a word's frame hangs. */
static uint32_t parent_of(struct samples_unifier *unifier, const struct process_tree *tree,
                          struct samples_context own)
{
    uint32_t parent = process_mapped(tree->process, OTF2_MAPPING_CALLING_CONTEXT, own.parent);

    if (parent == OTF2_UNDEFINED_CALLING_CONTEXT || own.parent >= tree->count)
        return parent;

    struct library_entry entry = entries_between(&unifier->entries, &unifier->frames, tree->process,
                                                 tree->contexts[own.parent].address, own.address);

    for (size_t i = 0; i < entry.frame_count; i++) {
        struct calling_context jump = {entry.frames[i], parent, NO_MARK};

        parent = intern(&unifier->contexts, &jump, sizeof jump, NULL);
    }
    if (entry.callee != OTF2_UNDEFINED_REGION)
        map_set(&unifier->callees, parent, entry.callee);
    return parent;
}

/* Returns what `context`, at the code address `address`, has in common with its other end. */
static struct calling_context common_context(struct samples_unifier *unifier,
                                             const struct process *process,
                                             struct calling_context context, uint64_t address,
                                             uint64_t other_end)
{
    if (address == SAMPLES_TRACER || context.parent == OTF2_UNDEFINED_CALLING_CONTEXT)
        return context;

    uint64_t other = address - samples_value_of(address) + samples_value_of(other_end);

    context.frame = frames_common_id(&unifier->frames, context.frame,
                                     frames_id(&unifier->frames, process, other));
    return context.frame != NO_FRAME ? context : *context_at(unifier, context.parent);
}

/* No sample ends at a word that a mark follows, so it needs a context only as a caller. */
static void unify_tree(struct samples_unifier *unifier, const struct process_tree *tree)
{
    struct {
        struct calling_context context;
        uint32_t marks; /* that lead to it from its frame */
        bool has_mark, has_callee;
    } *words = xcalloc(tree->count, sizeof *words);
    struct map python = index_python(&tree->python);

    for (size_t i = 0; i < tree->count; i++) {
        uint32_t parent = tree->contexts[i].parent;

        if (parent < i && samples_is_frame(tree->contexts[i].address))
            words[parent].has_callee = true;
        else if (parent < i)
            words[parent].has_mark = true;
    }
    for (size_t i = 0; i < tree->count; i++) {
        struct samples_context own = tree->contexts[i];
        struct calling_context *context = &words[i].context;

        if (samples_is_frame(own.address) || own.parent >= i) {
            *context = (struct calling_context){frame_of(unifier, tree, &python, own.address),
                                                parent_of(unifier, tree, own), NO_MARK};
        } else if (samples_mark_of(own.address) == MARK_OTHER_END) {
            *context = common_context(unifier, tree->process, words[own.parent].context,
                                      tree->contexts[own.parent].address, own.address);
        } else {
            *context = words[own.parent].context;
            words[i].marks = words[own.parent].marks + 1;
            if (words[i].marks < SAMPLES_MAX_DEPTH)
                context->last_mark =
                    add_mark(unifier, tree->process, context->last_mark, own.address);
        }
        if (!words[i].has_mark || words[i].has_callee)
            process_map(tree->process, OTF2_MAPPING_CALLING_CONTEXT, i,
                        intern(&unifier->contexts, context, sizeof *context, NULL));
    }
    map_free(&python);
    free(words);
}

/* Sampled functions are defined only now, after all recorded regions. A reader that meets two
 * regions with one name, such as MPI_Send, goes by the first. */
static void unify_end(void *state, struct merged_run *run)
{
    struct samples_unifier *unifier = state;
    struct definitions *definitions = &run->definitions;

    if (intern_count(&unifier->clocks) == 0)
        return;
    EACH (tree, unifier->trees)
        unify_tree(unifier, tree);
    sources_define(&unifier->frames.sources, definitions);
    unifier->perf_name = define_string(definitions, "perf cpu-clock");
    unifier->timer_name = define_string(definitions, "CPU-time timer");
    for (int i = 0; i < CONTEXT_PROPERTIES; i++)
        unifier->property_names[i] = define_string(definitions, PROPERTIES[i].name);
}

/* A reference that is undefined is left out. */
static void write_property(const struct samples_unifier *unifier, OTF2_GlobalDefWriter *writer,
                           uint32_t context, enum context_property property, uint64_t value)
{
    OTF2_Type type = PROPERTIES[property].type;

    if (type == OTF2_TYPE_UINT64 || value != OTF2_UNDEFINED_UINT32)
        OTF2_GlobalDefWriter_WriteCallingContextProperty(
            writer, context, unifier->property_names[property], type,
            type == OTF2_TYPE_UINT64 ? (OTF2_AttributeValue){.uint64 = value}
                                     : (OTF2_AttributeValue){.uint32 = (uint32_t)value});
}

static void write_marks(const struct samples_unifier *unifier, OTF2_GlobalDefWriter *writer,
                        uint32_t context, uint32_t last)
{
    if (last == NO_MARK)
        return;

    const struct mark *mark = intern_key(&unifier->marks, last);

    write_marks(unifier, writer, context, mark->before);
    write_property(unifier, writer, context, mark->kind == MARK_CALL ? OPEN_CALL : THREAD_STATE,
                   mark->value);
    write_property(unifier, writer, context, OPEN_CALL_SITE, mark->site);
}

static const struct sampled_frame *frame_in(const struct samples_unifier *unifier, uint32_t context)
{
    return frames_get(&unifier->frames, context_at(unifier, context)->frame);
}

static void write_context(const struct samples_unifier *unifier, OTF2_GlobalDefWriter *writer,
                          uint32_t id)
{
    const struct calling_context *context = context_at(unifier, id);
    const struct sampled_frame *frame = frame_in(unifier, id);
    size_t count = frames_function_count(&unifier->frames, context->frame);

    OTF2_GlobalDefWriter_WriteCallingContext(writer, id, frame->functions[0].region,
                                             frame->functions[0].line, context->parent);
    if (context->parent == OTF2_UNDEFINED_CALLING_CONTEXT ||
        frame_in(unifier, context->parent)->module != frame->module) {
        write_property(unifier, writer, id, MODULE, frame->module);
        write_property(unifier, writer, id, BUILD_ID, frame->build_id);
    }
    if (frame->address != 0)
        write_property(unifier, writer, id, ADDRESS, frame->address);
    write_property(unifier, writer, id, CALLEE, map_get(&unifier->callees, id));
    for (size_t i = 1; i < count; i++) {
        write_property(unifier, writer, id, INLINED, frame->functions[i].region);
        write_property(unifier, writer, id, INLINED_LINE, frame->functions[i].line);
    }
    write_marks(unifier, writer, id, context->last_mark);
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
    sources_write(&unifier->frames.sources, writer);
}

static void release(void *state)
{
    struct samples_unifier *unifier = state;

    EACH (tree, unifier->trees) {
        free(tree->contexts);
        records_free(&tree->python);
    }
    free(unifier->trees.items);
    intern_free(&unifier->clocks);
    intern_free(&unifier->contexts);
    intern_free(&unifier->marks);
    map_free(&unifier->callees);
    entries_free(&unifier->entries);
    frames_free(&unifier->frames);
    free(unifier);
}

const struct family samples_family = {.convert_begin = samples_convert_begin,
                                      .convert_record = samples_convert_record,
                                      .convert_thread_end = samples_convert_thread_end,
                                      .convert_slice = samples_convert_slice,
                                      .convert_gap = samples_convert_thread_end,
                                      .convert_end = samples_convert_end,
                                      .unify_begin = unify_begin,
                                      .unify_process = unify_process,
                                      .unify_end = unify_end,
                                      .write_samples = write_samples,
                                      .release = release};
