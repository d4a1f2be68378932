#include "tools/tprof/topics/memory/objects.h"

#include "common/base/sort.h"

#include <string.h>

static void add_amounts(struct heap_amounts *sum, const struct heap_amounts *part)
{
    sum->count += part->count;
    sum->bytes += part->bytes;
    sum->peak_bytes += part->peak_bytes;
    sum->never_freed_count += part->never_freed_count;
    sum->never_freed_bytes += part->never_freed_bytes;
}

static struct heap_amounts parse_amounts(const char *text)
{
    uint64_t numbers[5];
    char *end;

    for (size_t i = 0; i < COUNT_OF(numbers); i++, text = end)
        numbers[i] = strtoull(text, &end, 10);
    return (struct heap_amounts){numbers[0], numbers[1], numbers[2], numbers[3], numbers[4]};
}

static bool is_named(const struct property *property, const char *name)
{
    return strcmp(property->name, name) == 0;
}

/* Reads the object that begins at `first`. Its other properties follow it. */
static struct heap_object read_object(const struct trace *trace,
                                      const struct properties *properties, size_t first)
{
    struct heap_object object = {"", NONE, "", 0, parse_amounts(properties->items[first].text)};

    for (size_t i = first + 1; i < properties->count; i++) {
        const struct property *property = &properties->items[i];

        if (is_named(property, PROPERTY_HEAP_FUNCTION))
            object.function = property->text;
        else if (is_named(property, PROPERTY_HEAP_VIA))
            object.via = property->text;
        else if (is_named(property, PROPERTY_HEAP_SITE) && property->index < trace->sites.count)
            object.site = property->index;
        else
            break;
    }
    object.via_bytes = object.amounts.bytes;
    return object;
}

static void add_object(struct heap_objects *heap, struct intern *keys, struct heap_object object)
{
    char *key = xasprintf("%u %s", object.site, object.function);
    uint32_t index = intern_text(keys, key);
    struct heap_object *known;

    free(key);
    if (index >= heap->objects.count) {
        *ARRAY_ADD(heap->objects) = object;
        return;
    }
    known = &heap->objects.items[index];
    add_amounts(&known->amounts, &object.amounts);
    if (object.via_bytes > known->via_bytes) {
        known->via = object.via;
        known->via_bytes = object.via_bytes;
    }
}

static void read_process(struct heap_objects *heap, struct intern *keys, const struct trace *trace,
                         uint32_t index)
{
    const struct properties *properties = &trace->processes.items[index].properties;
    const char *peak = property_text(properties, PROPERTY_HEAP_PEAK_BYTES);
    struct heap_process process = {.process = index};

    if (peak == NULL || !trace->processes.items[index].selected)
        return;
    for (size_t i = 0; i < properties->count; i++) {
        if (is_named(&properties->items[i], PROPERTY_HEAP_OBJECT)) {
            struct heap_object object = read_object(trace, properties, i);

            add_amounts(&process.amounts, &object.amounts);
            add_object(heap, keys, object);
        }
    }
    process.amounts.peak_bytes = strtoull(peak, NULL, 10);
    add_amounts(&heap->all, &process.amounts);
    *ARRAY_ADD(heap->processes) = process;
}

static int by_amounts(const struct heap_amounts *a, const struct heap_amounts *b)
{
    return a->peak_bytes != b->peak_bytes ? COMPARE(b->peak_bytes, a->peak_bytes)
                                          : COMPARE(b->bytes, a->bytes);
}

static int compare_processes(const void *left, const void *right)
{
    const struct heap_process *a = left, *b = right;
    int order = by_amounts(&a->amounts, &b->amounts);

    return order != 0 ? order : COMPARE(a->process, b->process);
}

static int compare_objects(const void *left, const void *right)
{
    const struct heap_object *a = left, *b = right;
    int order = by_amounts(&a->amounts, &b->amounts);

    order = order != 0 ? order : strcmp(a->function, b->function);
    return order != 0 ? order : COMPARE(a->site, b->site);
}

struct heap_objects heap_objects_read(const struct trace *trace)
{
    struct heap_objects heap = {0};
    struct intern keys = {0};

    for (uint32_t i = 0; i < trace->processes.count; i++)
        read_process(&heap, &keys, trace, i);
    intern_free(&keys);
    SORT(heap.processes, compare_processes);
    SORT(heap.objects, compare_objects);
    heap.has_sums = heap.processes.count > 0;
    return heap;
}

struct heap_objects heap_peaks_in_view(const struct trace *trace, const struct heap_curves *curves)
{
    struct heap_objects heap = {0};

    for (uint32_t i = 0; i < trace->processes.count; i++)
        if (curves->of_process[i] != NULL)
            *ARRAY_ADD(heap.processes) =
                (struct heap_process){i, {.peak_bytes = curves->of_process[i]->peak_bytes}};
    SORT(heap.processes, compare_processes);
    return heap;
}

bool heap_was_tracked(const struct trace *trace)
{
    EACH (process, trace->processes)
        if (process->selected &&
            property_text(&process->properties, PROPERTY_HEAP_PEAK_BYTES) != NULL)
            return true;
    return false;
}

void heap_objects_free(struct heap_objects *objects)
{
    free(objects->processes.items);
    free(objects->objects.items);
}
