#include "tools/convert/families/samples/events.h"

#include "common/format/core.h"
#include "tools/convert/attributes.h"

#include <stdlib.h>
#include <string.h>

#define MAX_MODULES (1 << (64 - SPOOL_ADDRESS_BITS))

enum code_owner {
    PROGRAM,
    ADAPTER,
    RECORDER,
};

/* One word of the current thread's latest stack. */
struct stack_level {
    uint32_t context;
    /* The depth of `context` in the tree, where the tracer's frames are merged and marks do not
     * count. */
    uint32_t context_depth;
    enum code_owner owner;
};

struct samples_converter {
    struct intern clocks, contexts;
    uint8_t owners[MAX_MODULES]; /* by the module bits of a code address */

    OTF2_AttributeList *attributes;

    /* The rest is about the current thread. */
    bool has_clock;
    uint32_t clock;
    size_t depth;
    struct stack_level levels[SAMPLES_MAX_DEPTH];
};

static enum code_owner owner_of(const char *path)
{
    const char *name = basename(path);
    size_t folder = strlen("/tprof/");

    if ((size_t)(name - path) < folder || strncmp(name - folder, "/tprof/", folder) != 0)
        return PROGRAM;
    if (strcmp(name, "libtrace.so") == 0)
        return RECORDER;
    return strncmp(name, "libtrace-", strlen("libtrace-")) == 0 ? ADAPTER : PROGRAM;
}

/* Consecutive frames of the tracer become one context. Where an adapter only passes a call on to
 * the real function, its frames are left out. */
static void push_word(struct samples_converter *converter, uint64_t word)
{
    enum code_owner owner =
        word == SAMPLES_TRACER ? RECORDER : converter->owners[samples_mark_of(word)];
    size_t callers = converter->depth;

    if (samples_is_frame(word) && callers > 0 &&
        (owner != PROGRAM || converter->levels[callers - 1].owner == ADAPTER))
        while (callers > 0 && converter->levels[callers - 1].owner != PROGRAM)
            callers--;

    struct stack_level caller = callers > 0 ? converter->levels[callers - 1]
                                            : (struct stack_level){.context = SAMPLES_NO_PARENT};
    struct samples_context context = {.address = owner == PROGRAM ? word : SAMPLES_TRACER,
                                      .parent = caller.context};

    converter->levels[converter->depth++] =
        (struct stack_level){intern(&converter->contexts, &context, sizeof context, NULL),
                             caller.context_depth + samples_is_frame(word), owner};
}

static void add_callers(struct samples_converter *converter, const struct record *record)
{
    const uint64_t *words = record->data;

    for (size_t i = 0; i < record->size / sizeof *words && i < SAMPLES_MAX_DEPTH; i++)
        push_word(converter, words[i]);
    converter->depth = 0;
}

void *samples_convert_begin(struct conversion *conversion)
{
    struct samples_converter *converter = xcalloc(1, sizeof *converter);
    struct record record;

    for (size_t cursor = 0; records_next(&conversion->digest, &cursor, &record);) {
        const struct spool_module *module = RECORD_AS(&record, struct spool_module);

        if (record.kind == SPOOL_MODULE && module != NULL && module->number < MAX_MODULES - 1)
            converter->owners[module->number + 1] = owner_of(record_text(&record, sizeof *module));
    }
    for (size_t cursor = 0; records_next(&conversion->digest, &cursor, &record);)
        if (record.kind == SAMPLES_CALLERS)
            add_callers(converter, &record);
    converter->attributes = OTF2_AttributeList_New();
    return converter;
}

/* Returns how many of the previous sample's contexts are still on the stack. The frame just after
 * the `kept` ones counts too: it is most likely the same call, at a later instruction. */
static uint32_t surviving_frames(const struct samples_converter *converter, size_t kept)
{
    return converter->depth == 0
               ? 0
               : converter->levels[kept < converter->depth ? kept : kept - 1].context_depth;
}

static void write_stack(struct samples_converter *converter, struct timeline *timeline,
                        const struct samples_stack *stack, size_t count)
{
    const uint64_t *frames = (const uint64_t *)(stack + 1);

    if (stack->kept > converter->depth || stack->kept + count > SAMPLES_MAX_DEPTH ||
        stack->kept + count == 0)
        return;

    uint32_t old = surviving_frames(converter, stack->kept);

    converter->depth = stack->kept;
    for (size_t i = 0; i < count; i++)
        push_word(converter, frames[i]);

    const struct stack_level *leaf = &converter->levels[converter->depth - 1];
    uint32_t fresh = leaf->context_depth > old ? leaf->context_depth - old : 0;

    if (samples_periods(stack) > 1)
        OTF2_AttributeList_AddUint64(converter->attributes, PERIODS_ATTRIBUTE,
                                     samples_periods(stack));
    if (samples_periods(stack) > 0)
        OTF2_EvtWriter_CallingContextSample(timeline->writer, converter->attributes, timeline->time,
                                            leaf->context, 1 + fresh, converter->clock);
}

void samples_convert_record(void *state, struct timeline *timeline, const struct record *record)
{
    struct samples_converter *converter = state;
    const struct samples_clock *clock = RECORD_AS(record, struct samples_clock);
    const struct samples_stack *stack = RECORD_AS(record, struct samples_stack);

    if (record->kind == SAMPLES_CLOCK && clock != NULL) {
        converter->clock = intern(&converter->clocks, clock, sizeof *clock, NULL);
        converter->has_clock = true;
    } else if (record->kind == SAMPLES_STACK && stack != NULL && converter->has_clock) {
        write_stack(converter, timeline, stack, (record->size - sizeof *stack) / sizeof(uint64_t));
    }
}

void samples_convert_thread_end(void *state, struct timeline *timeline)
{
    struct samples_converter *converter = state;

    (void)timeline;
    converter->has_clock = false;
    converter->depth = 0;
}

/* Sets up the levels of the stack that ends with the row `index`, and returns its sampler's row.
 * That is 0 if the row is no frame of a whole stack. */
static size_t push_rows(struct samples_converter *converter, const struct totals_slice *slice,
                        size_t index, size_t depth)
{
    struct totals_row row = totals_row_at(slice, index);

    if (row.kind == TOTALS_SAMPLER)
        return index;

    size_t sampler = row.kind == TOTALS_FRAME && depth < SAMPLES_MAX_DEPTH
                         ? push_rows(converter, slice, row.parent, depth + 1)
                         : 0;

    if (sampler != 0)
        push_word(converter, (uint64_t)row.other << 32 | row.id);
    return sampler;
}

/* A row's callers come before it, and keep their addresses until it is done. */
void samples_convert_slice(void *state, struct totals_slice *slice)
{
    struct samples_converter *converter = state;

    for (size_t index = slice->rows; index-- > 1; converter->depth = 0) {
        struct totals_row row = totals_row_at(slice, index);

        if (row.kind != TOTALS_FRAME)
            continue;

        size_t sampler = row.values.count > 0 ? push_rows(converter, slice, index, 0) : 0;
        struct totals_row source = totals_row_at(slice, sampler);
        struct samples_clock clock = {source.id, source.other};

        row.id = sampler != 0 ? converter->levels[converter->depth - 1].context : 0;
        row.other = sampler != 0 ? intern(&converter->clocks, &clock, sizeof clock, NULL) : 0;
        row.values.count = sampler != 0 ? row.values.count : 0;
        totals_set_row(slice, index, &row);
    }
}

static void add_table(struct records *digest, uint16_t kind, struct intern *table, size_t size)
{
    char *items = xcalloc(intern_count(table), size);

    for (uint32_t i = 0; i < intern_count(table); i++)
        memcpy(items + i * size, intern_key(table, i), size);
    if (intern_count(table) > 0)
        records_add(digest, kind, items, intern_count(table) * size, NULL, 0);
    free(items);
    intern_free(table);
}

void samples_convert_end(void *state, struct conversion *conversion)
{
    struct samples_converter *converter = state;

    add_table(&conversion->digest, SAMPLES_CLOCKS, &converter->clocks,
              sizeof(struct samples_clock));
    add_table(&conversion->digest, SAMPLES_CONTEXTS, &converter->contexts,
              sizeof(struct samples_context));
    OTF2_AttributeList_Delete(converter->attributes);
    free(converter);
}
