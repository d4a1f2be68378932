#include "tools/tprof/topics/gpu/devices.h"

#include "common/base/map.h"
#include "common/base/sort.h"
#include "tools/tprof/reader/summed.h"
#include "tools/tprof/topics/gpu/use.h"

#include <string.h>

/* The trace keeps equal texts at one address, so `name` can be part of a key. */
struct work_key {
    const char *name;
    uint64_t kind;
    struct shape shape;
};

struct work_table {
    struct intern keys;
    ARRAY(struct work) works;
};

struct devices_state {
    struct device_activity activity;
    uint32_t bytes, global[DIMENSIONS], local[DIMENSIONS]; /* attributes */
    bool has_api;
    struct work_table table;
    struct map device_numbers;
    ARRAY(struct device_times) times; /* for each device */
};

struct reading {
    const struct devices_state *result;
    struct work_table table;
    struct device_use use;
    struct device_times times;
    bool has_other_sizes;
    /* The attributes of the latest Enter, or the latest facts. A device's commands do not nest. */
    struct shape shape;
    uint64_t bytes;
    bool has_bytes;
};

static bool is_of_api(const struct function *function)
{
    return strcmp(function_kind(function), "gpu") == 0;
}

static void *create(const struct trace *trace)
{
    static const char *const global[] = {ATTRIBUTE_GLOBAL_SIZE_X, ATTRIBUTE_GLOBAL_SIZE_Y,
                                         ATTRIBUTE_GLOBAL_SIZE_Z};
    static const char *const local[] = {ATTRIBUTE_LOCAL_SIZE_X, ATTRIBUTE_LOCAL_SIZE_Y,
                                        ATTRIBUTE_LOCAL_SIZE_Z};
    struct devices_state *result = xcalloc(1, sizeof *result);

    result->bytes = trace_find_attribute(trace, ATTRIBUTE_BYTES);
    for (int i = 0; i < DIMENSIONS; i++) {
        result->global[i] = trace_find_attribute(trace, global[i]);
        result->local[i] = trace_find_attribute(trace, local[i]);
    }
    EACH (function, trace->functions)
        result->has_api |= is_of_api(function);
    return result;
}

static void *begin(void *data, const struct cursor *at)
{
    const struct devices_state *result = data;

    if (!result->has_api && at->location->kind != LOCATION_DEVICE)
        return NULL;

    struct reading *reading = xcalloc(1, sizeof *reading);

    reading->result = result;
    return reading;
}

/* WORK_KINDS for a region that has nothing to do with devices. */
static enum work_kind kind_of(const struct cursor *at, const struct frame *frame)
{
    const struct region *region = &at->trace->regions.items[frame->region];
    bool moves_data = region->role == OTF2_REGION_ROLE_DATA_TRANSFER;

    if (at->location->kind != LOCATION_DEVICE) {
        const struct function function = {.paradigm = region->paradigm};

        return !is_of_api(&function) ? WORK_KINDS : moves_data ? WORK_UNTIMED : WORK_CALL;
    }
    if (region->role == OTF2_REGION_ROLE_ARTIFICIAL)
        return WORK_KINDS;
    if (!moves_data)
        return WORK_KERNEL;
    return strcmp(region->name, "copy to device") == 0 ? WORK_TO_DEVICE
           : strcmp(region->name, "copy to host") == 0 ? WORK_TO_HOST
                                                       : WORK_OTHER;
}

static void enter(void *data, const struct cursor *at, const struct frame *frame)
{
    struct reading *reading = data;
    const struct devices_state *result = reading->result;

    reading->has_bytes = frame->calls > 0 && cursor_attribute(at, result->bytes, &reading->bytes);
    if (at->location->kind != LOCATION_DEVICE)
        return;
    reading->shape = (struct shape){0};
    for (int i = 0; i < DIMENSIONS; i++)
        if (cursor_attribute(at, result->global[i], &reading->shape.global[i]))
            cursor_attribute(at, result->local[i], &reading->shape.local[i]);
}

static void add_work(struct work *sum, const struct work *part)
{
    if (part->calls > 0 && (sum->calls == 0 || part->shortest < sum->shortest))
        sum->shortest = part->shortest;
    if (part->longest > sum->longest)
        sum->longest = part->longest;
    sum->calls += part->calls;
    sum->ticks += part->ticks;
    sum->bytes += part->bytes;
    sum->sized_ticks += part->sized_ticks;
    sum->has_bytes |= part->has_bytes;
    sum->items += part->items;
}

/* The row for the name and kind of `part`, and for `shape`. A new one has the shape of `part`. */
static struct work *row_for(struct work_table *table, const struct work *part, struct shape shape)
{
    struct work_key key = {part->name, part->kind, shape};
    bool is_new;
    uint32_t index = intern(&table->keys, &key, sizeof key, &is_new);

    if (is_new)
        *ARRAY_ADD(table->works) =
            (struct work){.name = part->name, .kind = part->kind, .shape = part->shape};
    return &table->works.items[index];
}

static double items_of(const struct shape *shape)
{
    double items = (double)shape->global[0];

    for (int i = 1; i < DIMENSIONS && shape->global[i] != 0; i++)
        items *= (double)shape->global[i];
    return items;
}

static struct work work_of(const struct cursor *at, const struct frame *frame)
{
    return (struct work){.name = at->trace->regions.items[frame->region].name,
                         .kind = kind_of(at, frame)};
}

/* The rows of a work size come in the order of their dimensions. */
static void take_dimension(struct shape *shape, const struct totals_row *row)
{
    for (unsigned i = row->variant % 4; i < DIMENSIONS; i++) {
        bool is_own = i == row->variant % 4U;

        shape->global[i] = is_own ? (uint64_t)(row->variant / 4) << 32 | row->id : 0;
        shape->local[i] = shape->global[i] != 0 ? row->other : 0;
    }
}

/* In totals, a kernel's figures come from the facts of its sizes, and not from its frame. */
static void take_kernels(struct reading *reading, const struct cursor *at, struct work work,
                         const struct totals_row *row)
{
    const struct totals_values *values = &row->values;

    if (row->kind == TOTALS_DEVICE_SIZE) {
        take_dimension(&reading->shape, row);
        work.shape = reading->shape;
    }
    reading->has_other_sizes |= row->kind == TOTALS_DEVICE_OTHER_SIZES;
    work.calls = values->count;
    work.ticks = cursor_sum_ticks(at, values->ticks);
    work.shortest = values->count > 0 ? cursor_sum_ticks(at, values->least) : 0;
    work.longest = cursor_sum_ticks(at, values->most);
    work.items = (double)values->bytes;
    if (work.calls > 0 || work.ticks > 0)
        add_work(row_for(&reading->table, &work, work.shape), &work);
}

static void take_sum(void *data, const struct cursor *at, const struct event *event)
{
    struct reading *reading = data;

    if (at->location->kind == LOCATION_DEVICE)
        device_times_take(&reading->times, at, event);
    if (event->kind != EVENT_SUM || event->sum->kind < TOTALS_FIRST_DEVICE || at->depth == 0)
        return;

    const struct totals_row *row = event->sum;
    struct work work = work_of(at, cursor_top(at));

    if (work.kind == WORK_KERNEL) {
        if (row->kind == TOTALS_DEVICE_SIZE || row->kind == TOTALS_DEVICE_OTHER_SIZES)
            take_kernels(reading, at, work, row);
    } else if (work.kind < WORK_CALL && row->kind == TOTALS_DEVICE_BYTES) {
        work.has_bytes = true;
        work.bytes = row->values.bytes;
        work.sized_ticks = cursor_sum_ticks(at, row->values.ticks);
        add_work(row_for(&reading->table, &work, work.shape), &work);
    }
}

static void leave(void *data, const struct cursor *at, const struct frame *frame)
{
    struct reading *reading = data;
    uint64_t ticks = at->time - frame->enter;
    struct work work = work_of(at, frame);

    work.calls = frame->calls;
    work.ticks = work.shortest = work.longest = ticks;
    if (work.kind == WORK_KINDS)
        return;
    if (work.kind == WORK_KERNEL) {
        work.shape = reading->shape;
        work.items = (double)work.calls * items_of(&work.shape);
    } else if (work.kind != WORK_CALL && reading->has_bytes) {
        work.has_bytes = true;
        work.bytes = reading->bytes;
        work.sized_ticks = ticks;
    }
    if (work.kind != WORK_KERNEL || !at->is_summed)
        add_work(row_for(&reading->table, &work, work.shape), &work);
    if (at->location->kind == LOCATION_DEVICE) {
        reading->use.commands += frame->calls;
        *(work.kind == WORK_KERNEL ? &reading->use.kernel_ticks : &reading->use.memory_ticks) +=
            ticks;
        if (!at->is_summed)
            *ARRAY_ADD(reading->times.commands) = (struct interval){frame->enter, at->time};
    }
}

static void merge_device(struct devices_state *result, struct reading *reading,
                         const struct location *location)
{
    uint32_t number =
        map_number(&result->device_numbers, map_key(location->process, location->device_id));

    if (number == result->activity.devices.count) {
        *ARRAY_ADD(result->activity.devices) =
            (struct device_use){.name = location->device, .process = location->process};
        *ARRAY_ADD(result->times) = (struct device_times){0};
    }

    struct device_use *use = &result->activity.devices.items[number];

    use->locations++;
    use->commands += reading->use.commands;
    use->kernel_ticks += reading->use.kernel_ticks;
    use->memory_ticks += reading->use.memory_ticks;
    device_times_merge(&result->times.items[number], &reading->times);
}

static void free_table(struct work_table *table)
{
    intern_free(&table->keys);
    free(table->works.items);
}

static void merge(void *data, void *local, const struct cursor *at)
{
    struct devices_state *result = data;
    struct reading *reading = local;

    EACH (work, reading->table.works)
        add_work(row_for(&result->table, work, work->shape), work);
    if (at->location->kind == LOCATION_DEVICE)
        merge_device(result, reading, at->location);
    free_table(&reading->table);
    result->activity.has_other_sizes |= reading->has_other_sizes;
    free(reading);
}

static int by_time(const void *left, const void *right)
{
    const struct work *a = left, *b = right;

    return COMPARE(b->ticks, a->ticks) ?: strcmp(a->name, b->name);
}

static void finish(void *data, const struct trace *trace)
{
    struct devices_state *result = data;
    struct device_activity *activity = &result->activity;
    struct work_table by_name = {0};

    SORT(result->table.works, by_time);
    EACH (work, result->table.works) {
        struct work *sum = row_for(&by_name, work, (struct shape){0});

        add_work(sum, work);
        if (work->kind == WORK_KERNEL && work->calls > 0) {
            sum->shape = sum->shapes++ == 0 ? work->shape : sum->shape;
            *ARRAY_ADD(activity->by_shape) = *work;
        }
    }
    EACH (work, by_name.works)
        *ARRAY_ADD(activity->works) = *work;
    SORT(activity->works, by_time);
    free_table(&by_name);
    for (size_t i = 0; i < activity->devices.count; i++)
        device_times_measure(&result->times.items[i], trace, &activity->devices.items[i]);
}

static void destroy(void *data)
{
    struct devices_state *result = data;

    EACH (times, result->times)
        free(times->commands.items);
    free(result->times.items);
    free_table(&result->table);
    map_free(&result->device_numbers);
    free(result->activity.works.items);
    free(result->activity.by_shape.items);
    free(result->activity.devices.items);
    free(result);
}

const struct analysis devices_analysis = {.events = EVENTS_SUMS,
                                          .create = create,
                                          .begin = begin,
                                          .enter = enter,
                                          .leave = leave,
                                          .event = take_sum,
                                          .merge = merge,
                                          .finish = finish,
                                          .destroy = destroy};

struct device_totals device_totals(const struct device_activity *activity,
                                   const struct trace *trace)
{
    struct device_totals totals = {0};

    EACH (use, activity->devices)
        totals.devices += use->busy > 0;
    EACH (use, activity->devices) {
        double each = use->busy > 0 ? trace_seconds(trace, 1) / (double)totals.devices : 0;

        totals.kernels += each * (double)use->kernel_ticks;
        totals.transfers += each * (double)use->memory_ticks;
        totals.busy += each * (double)use->busy;
        totals.idle += each * (double)use->idle;
        totals.is_idle_estimated |= use->is_busy_estimated;
    }
    return totals;
}
