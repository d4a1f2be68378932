/* Sums the commands of devices. They do not nest, so one that runs is the innermost call. */
#include "common/base/bounds.h"
#include "common/sums/summer.h"

/* No record has the kind 0, which is the core family's. */
_Static_assert(DEVICE_BYTES != 0, "0 stands for no size");

static uint32_t row_of_work(struct sums *sums)
{
    const struct device_work *work = &sums->devices.work;
    uint32_t row = top_call(sums)->row;

    for (unsigned i = 0; i < DEVICE_DIMENSIONS && (i == 0 || work->global[i] != 0); i++) {
        uint64_t global = work->global[i], local = work->local[i];
        unsigned variant = DEVICE_SIZE_VARIANT(i, global);
        uint32_t known = *rows_slot(&sums->rows, row, TOTALS_DEVICE_SIZE, variant, (uint32_t)global,
                                    (uint32_t)local);

        if (global >> DEVICE_SIZE_BITS != 0 || local > UINT32_MAX ||
            (known == 0 && sums->devices.sizes == DEVICE_MAX_SIZES))
            return fact_row(sums, TOTALS_DEVICE_OTHER_SIZES, 0, 0, 0);
        sums->devices.sizes += known == 0;
        row = known
                  ?: rows_add(&sums->rows, row, TOTALS_DEVICE_SIZE, variant, (uint32_t)global,
                              (uint32_t)local);
    }
    return row;
}

static uint64_t items_of(const struct device_work *work)
{
    uint64_t items = work->global[0];

    for (int i = 1; i < DEVICE_DIMENSIONS && work->global[i] != 0; i++)
        items *= work->global[i];
    return items;
}

static void start_running(struct sums *sums, uint64_t settled)
{
    struct device_sums *command = &sums->devices;

    command->is_running = true;
    command->settled = settled;
    command->row = command->size_kind == DEVICE_WORK ? row_of_work(sums)
                   : command->size_kind == DEVICE_BYTES
                       ? fact_row(sums, TOTALS_DEVICE_BYTES, 0, 0, 0)
                       : 0;
}

static void see_gap(struct sums *sums, enum device_gap kind, uint64_t ticks)
{
    if (ticks > 0)
        values_see(fact(sums, TOTALS_DEVICE_GAP, kind, 0, 0), ticks);
}

void devices_enter(struct sums *sums)
{
    const struct device_place *place = &sums->devices.place;
    bool is_leading = place->idle > sums->reached - sums->slice_begin;

    start_running(sums, sums->reached);
    see_gap(sums, is_leading ? DEVICE_GAP_LEADING : DEVICE_GAP_INNER, place->idle);
    see_gap(sums, DEVICE_GAP_SHORTENED, place->shortened);
}

void devices_settle(struct sums *sums)
{
    struct device_sums *command = &sums->devices;

    if (!command->is_running)
        return;

    struct totals_values *span = fact(sums, TOTALS_DEVICE_SPAN, 0, 0, 0);
    uint64_t ticks = sums->reached - command->settled;
    uint64_t overlap = least_of(command->place.overlap, ticks);

    values_see(span, command->settled);
    values_see(span, sums->reached);
    span->ticks += overlap;
    command->place.overlap -= overlap;
    if (command->row != 0)
        values_of(sums, command->row)->ticks += ticks;
    command->settled = sums->reached;
}

void devices_leave(struct sums *sums, uint64_t ticks)
{
    struct device_sums *command = &sums->devices;

    devices_settle(sums);
    if (command->row != 0) {
        struct totals_values *values = values_of(sums, command->row);

        values->count++;
        values->bytes +=
            command->size_kind == DEVICE_WORK ? items_of(&command->work) : command->bytes;
        values_see(values, ticks);
    }
    *command = (struct device_sums){.sizes = command->sizes};
}

void devices_sum(struct sums *sums, const struct payload *record)
{
    struct device_sums *command = &sums->devices;
    const uint64_t *number = PAYLOAD_AS(record, uint64_t);

    if (!command->is_used && sums->last_call != 0 && sums->stack.count == 1)
        command->place.idle = sums->reached > sums->last_call ? sums->reached - sums->last_call : 1;
    command->is_used = true;
    if (record->kind == DEVICE_BYTES && number != NULL) {
        command->size_kind = record->kind;
        command->bytes = *number;
    } else if (record->kind == DEVICE_WORK && record->size >= sizeof command->work) {
        command->size_kind = record->kind;
        command->work = *PAYLOAD_AS(record, struct device_work);
    } else if (record->kind == DEVICE_PLACE && record->size >= sizeof command->place) {
        command->place = *PAYLOAD_AS(record, struct device_place);
    } else if (record->kind == DEVICE_RUNNING && number != NULL) {
        start_running(sums, *number);
    }
}

void devices_add_state(struct sums *sums)
{
    const struct device_sums *command = &sums->devices;

    if (command->is_used)
        state_add(sums, DEVICE_PLACE, &command->place, sizeof command->place);
    if (command->size_kind == DEVICE_BYTES)
        state_add(sums, DEVICE_BYTES, &command->bytes, sizeof command->bytes);
    if (command->size_kind == DEVICE_WORK)
        state_add(sums, DEVICE_WORK, &command->work, sizeof command->work);
    if (command->is_running)
        state_add(sums, DEVICE_RUNNING, &command->settled, sizeof command->settled);
}
