/* The second step of the samples family: joins the processes' trees of code addresses into the
 * calling contexts of samples.otf2. A context is a frame that was really on the stack. The
 * functions that were inlined there are stored as its properties. */
#include "common/base/sort.h"
#include "common/format/names.h"
#include "tools/convert/families/samples/events.h"
#include "tools/convert/families/samples/frames.h"

#include <stdlib.h>

struct calling_context {
    uint32_t frame, parent;
};

struct process_tree {
    struct process *process;
    struct samples_context *contexts;
    size_t count;
};

struct samples_unifier {
    ARRAY(struct process_tree) trees;
    struct intern clocks, contexts;
    struct frames frames;
    OTF2_StringRef perf_name, timer_name, module_name, inlined_name, inlined_line_name;
};

static void *unify_begin(struct merged_run *run)
{
    struct samples_unifier *unifier = xcalloc(1, sizeof *unifier);

    unifier->frames.run = run;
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

static void unify_tree(struct samples_unifier *unifier, const struct process_tree *tree)
{
    for (size_t i = 0; i < tree->count; i++) {
        struct calling_context context = {
            frames_id(&unifier->frames, tree->process, tree->contexts[i].address),
            process_mapped(tree->process, OTF2_MAPPING_CALLING_CONTEXT, tree->contexts[i].parent)};

        process_map(tree->process, OTF2_MAPPING_CALLING_CONTEXT, i,
                    intern(&unifier->contexts, &context, sizeof context, NULL));
    }
}

/* Sampled functions are defined only now, after all recorded regions. A reader that meets two
 * regions with one name, such as MPI_Send, goes by the first. */
static void unify_end(void *state, struct merged_run *run)
{
    struct samples_unifier *unifier = state;
    struct definitions *definitions = &run->definitions;

    EACH (tree, unifier->trees)
        unify_tree(unifier, tree);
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

static const struct sampled_frame *frame_in(const struct samples_unifier *unifier, uint32_t context)
{
    return frames_get(
        &unifier->frames,
        ((const struct calling_context *)intern_key(&unifier->contexts, context))->frame);
}

static void write_context(const struct samples_unifier *unifier, OTF2_GlobalDefWriter *writer,
                          uint32_t id)
{
    const struct calling_context *context = intern_key(&unifier->contexts, id);
    const struct sampled_frame *frame = frame_in(unifier, id);
    size_t count = frames_function_count(&unifier->frames, context->frame);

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

    EACH (tree, unifier->trees)
        free(tree->contexts);
    free(unifier->trees.items);
    intern_free(&unifier->clocks);
    intern_free(&unifier->contexts);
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
