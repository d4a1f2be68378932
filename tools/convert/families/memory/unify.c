/* The memory family, which has only the second step. The recorder sums up allocations by call
 * stack. Here the stacks with the same origin are added together, and become the properties
 * TPROF::HEAP::… that doc/format.md lists. */
#include "common/format/memory.h"
#include "common/format/names.h"
#include "tools/convert/families/family.h"
#include "tools/convert/families/memory/origin.h"
#include "tools/convert/families/memory/sizes.h"

#include <inttypes.h>
#include <stdlib.h>

/* What was allocated from one origin. */
struct origin_sums {
    uint64_t count, bytes, bytes_at_peak, live_count, live_bytes;
};

/* The recorder stores its sums again and again. These are the last that it stored for each
 * stack. */
struct latest_sums {
    struct heap_totals totals;
    struct intern stack_ids;
    ARRAY(struct heap_sums) sums;
};

static void *unify_begin(struct merged_run *run)
{
    (void)run;
    return xcalloc(1, sizeof(struct origins));
}

static void keep_sums(struct latest_sums *latest, const struct heap_sums *sums)
{
    bool is_new;
    uint32_t index = intern(&latest->stack_ids, &sums->stack, sizeof sums->stack, &is_new);

    if (is_new)
        *ARRAY_ADD(latest->sums) = *sums;
    else if (sums->change > latest->sums.items[index].change)
        latest->sums.items[index] = *sums;
}

static void read_sums(struct latest_sums *latest, const struct records *digest)
{
    struct record record;

    for (size_t cursor = 0; records_next(digest, &cursor, &record);) {
        const struct heap_totals *totals = RECORD_AS(&record, struct heap_totals);

        if (record.kind != HEAP_SUMS || totals == NULL)
            continue;
        if (totals->change > latest->totals.change)
            latest->totals = *totals;
        for (size_t i = 0; i < (record.size - sizeof *totals) / sizeof(struct heap_sums); i++)
            keep_sums(latest, (const struct heap_sums *)(totals + 1) + i);
    }
}

/* Returns the sums of the stack that `record` defines, or NULL. */
static const struct heap_sums *sums_of(const struct latest_sums *latest,
                                       const struct record *record)
{
    const struct heap_stack *stack = RECORD_AS(record, struct heap_stack);
    uint32_t index;

    if (record->kind != HEAP_STACK || stack == NULL || stack->depth == 0 ||
        stack->depth > (record->size - sizeof *stack) / sizeof(uint64_t) ||
        !intern_find(&latest->stack_ids, &(uint64_t){stack->id}, sizeof(uint64_t), &index))
        return NULL;
    return &latest->sums.items[index];
}

static void add_sums(struct origin_sums *object, const struct heap_sums *sums, uint64_t peak_change)
{
    object->count += sums->count;
    object->bytes += sums->bytes;
    object->bytes_at_peak += heap_bytes_at_peak(sums, peak_change);
    object->live_count += sums->live_count;
    object->live_bytes += sums->live_bytes;
}

static void write_object(struct merged_run *run, const struct process *process,
                         const struct intern *texts, const struct origin *origin,
                         const struct origin_sums *object)
{
    merged_run_property(run, process, PROPERTY_HEAP_OBJECT,
                        "%" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64, object->count,
                        object->bytes, object->bytes_at_peak, object->live_count,
                        object->live_bytes);
    merged_run_property(run, process, PROPERTY_HEAP_FUNCTION, "%s",
                        (const char *)intern_key(texts, origin->function));
    merged_run_property(run, process, PROPERTY_HEAP_VIA, "%s",
                        (const char *)intern_key(texts, origin->via));
    if (intern_size(texts, origin->file) > 0)
        merged_run_typed_property(
            run, process, NULL, PROPERTY_HEAP_SITE, OTF2_TYPE_SOURCE_CODE_LOCATION,
            define_source_location(&run->definitions, intern_key(texts, origin->file),
                                   origin->line));
}

static void unify_process(void *state, struct merged_run *run, struct process *process,
                          const struct records *digest)
{
    struct origins *origins = state;
    struct latest_sums latest = {0};
    struct intern keys = {0};
    ARRAY(struct origin_sums) objects = {0};
    struct record record;

    read_sums(&latest, digest);
    for (size_t cursor = 0; latest.sums.count > 0 && records_next(digest, &cursor, &record);) {
        const struct heap_sums *sums = sums_of(&latest, &record);
        const struct heap_stack *stack = record.data;

        if (sums != NULL) {
            struct origin origin =
                origin_of(origins, run, process, (const uint64_t *)(stack + 1), stack->depth);
            uint32_t index = intern(&keys, &origin, sizeof origin, NULL);

            ARRAY_RESERVE(objects, index + 1);
            add_sums(&objects.items[index], sums, latest.totals.peak_change);
        }
    }
    if (latest.totals.change > 0)
        merged_run_property(run, process, PROPERTY_HEAP_PEAK_BYTES, "%" PRIu64,
                            latest.totals.peak_bytes);
    sizes_write(run, process, digest);
    for (uint32_t i = 0; objects.items != NULL && i < intern_count(&keys); i++)
        write_object(run, process, &origins->texts, intern_key(&keys, i), &objects.items[i]);
    intern_free(&latest.stack_ids);
    free(latest.sums.items);
    intern_free(&keys);
    free(objects.items);
}

static void release(void *state)
{
    origins_free(state);
    free(state);
}

const struct family memory_family = {
    .unify_begin = unify_begin,
    .unify_process = unify_process,
    .release = release,
};
