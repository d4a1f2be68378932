/* Turns a process's stacks into CallingContextSample events and a tree of code addresses. */
#include "tools/convert/families/samples/events.h"
#include "common/format/core.h"

#include <stdlib.h>
#include <string.h>

#define MAX_MODULES (1 << (64 - SPOOL_ADDRESS_BITS))

enum owner {
    PROGRAM,
    ADAPTER,
    RECORDER,
};

struct level {
    uint32_t context;
    uint32_t shown; /* how many contexts lead here */
    enum owner owner;
};

struct stacks {
    struct intern clocks, contexts;
    uint8_t owners[MAX_MODULES]; /* by the upper part of a code address */

    /* The thread in hand. */
    bool has_clock;
    uint32_t clock;
    size_t depth;
    struct level levels[SAMPLES_MAX_DEPTH];
};

static enum owner owner_of(const char *path)
{
    const char *name = basename(path);
    size_t folder = strlen("/tprof/");

    if ((size_t)(name - path) < folder || strncmp(name - folder, "/tprof/", folder) != 0)
        return PROGRAM;
    if (strcmp(name, "libtrace.so") == 0)
        return RECORDER;
    return strncmp(name, "libtrace-", strlen("libtrace-")) == 0 ? ADAPTER : PROGRAM;
}

void *samples_convert_begin(struct conversion *conversion)
{
    struct stacks *stacks = xcalloc(1, sizeof *stacks);
    struct record record;

    for (size_t cursor = 0; records_next(&conversion->digest, &cursor, &record);) {
        const struct spool_module *module = RECORD_AS(&record, struct spool_module);

        if (record.kind == SPOOL_MODULE && module != NULL && module->number < MAX_MODULES - 1)
            stacks->owners[module->number + 1] = owner_of(record_text(&record, sizeof *module));
    }
    return stacks;
}

/* A run of the tracer's frames becomes one. Where an adapter passes a call on, it is left out. */
static void push_frame(struct stacks *stacks, uint64_t address)
{
    enum owner owner = stacks->owners[address >> SPOOL_ADDRESS_BITS];
    size_t callers = stacks->depth;

    if (callers > 0 && (owner != PROGRAM || stacks->levels[callers - 1].owner == ADAPTER))
        while (callers > 0 && stacks->levels[callers - 1].owner != PROGRAM)
            callers--;

    struct level caller =
        callers > 0 ? stacks->levels[callers - 1] : (struct level){.context = SAMPLES_NO_PARENT};
    struct samples_context context = {.address = owner == PROGRAM ? address : SAMPLES_TRACER,
                                      .parent = caller.context};

    stacks->levels[stacks->depth++] = (struct level){
        intern(&stacks->contexts, &context, sizeof context, NULL), caller.shown + 1, owner};
}

/* How many of the previous sample's frames are still there. The one after the `kept` ones is most
 * likely the same call, further on. */
static uint32_t surviving_frames(const struct stacks *stacks, size_t kept)
{
    return stacks->depth == 0 ? 0 : stacks->levels[kept < stacks->depth ? kept : kept - 1].shown;
}

static void write_stack(struct stacks *stacks, struct timeline *timeline,
                        const struct samples_stack *stack, size_t count)
{
    const uint64_t *frames = (const uint64_t *)(stack + 1);

    if (stack->kept > stacks->depth || stack->kept + count > SAMPLES_MAX_DEPTH ||
        stack->kept + count == 0)
        return;

    uint32_t old = surviving_frames(stacks, stack->kept);

    stacks->depth = stack->kept;
    for (size_t i = 0; i < count; i++)
        push_frame(stacks, frames[i]);

    const struct level *leaf = &stacks->levels[stacks->depth - 1];
    uint32_t fresh = leaf->shown > old ? leaf->shown - old : 0;

    for (uint32_t i = 0; i < stack->periods; i++)
        OTF2_EvtWriter_CallingContextSample(timeline->writer, NULL, timeline->time, leaf->context,
                                            i == 0 ? 1 + fresh : 1, stacks->clock);
}

void samples_convert_record(void *state, struct timeline *timeline, const struct record *record)
{
    struct stacks *stacks = state;
    const struct samples_clock *clock = RECORD_AS(record, struct samples_clock);
    const struct samples_stack *stack = RECORD_AS(record, struct samples_stack);

    if (record->kind == SAMPLES_CLOCK && clock != NULL) {
        stacks->clock = intern(&stacks->clocks, clock, sizeof *clock, NULL);
        stacks->has_clock = true;
    } else if (record->kind == SAMPLES_STACK && stack != NULL && stacks->has_clock) {
        write_stack(stacks, timeline, stack, (record->size - sizeof *stack) / sizeof(uint64_t));
    }
}

void samples_convert_thread_end(void *state, struct timeline *timeline)
{
    struct stacks *stacks = state;

    (void)timeline;
    stacks->has_clock = false;
    stacks->depth = 0;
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
    struct stacks *stacks = state;

    add_table(&conversion->digest, SAMPLES_CLOCKS, &stacks->clocks, sizeof(struct samples_clock));
    add_table(&conversion->digest, SAMPLES_CONTEXTS, &stacks->contexts,
              sizeof(struct samples_context));
    free(stacks);
}
