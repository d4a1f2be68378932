#include "common/sums/rows.h"

#include "common/base/pages.h"
#include "common/base/sort.h"

#define FIRST_SLOTS 1024
#define NO_VALUES ((struct totals_values){.least = UINT64_MAX})

bool rows_start(struct rows *rows)
{
    *rows = (struct rows){.all.count = 1, .slots.count = FIRST_SLOTS};
    rows->has_failed = !PAGES_RESERVE(rows->all, 1) || !PAGES_RESERVE(rows->slots, FIRST_SLOTS);
    if (rows->has_failed)
        return false;
    rows->all.items[0].totals.values = NO_VALUES;
    return true;
}

void rows_free(struct rows *rows)
{
    PAGES_FREE(rows->all);
    PAGES_FREE(rows->slots);
}

static void enter_in_slots(struct rows *rows, uint32_t index)
{
    const struct totals_row *row = &rows->all.items[index].totals;

    *rows_slot(rows, row->parent, row->kind, row->variant, row->id, row->other) = index;
}

static bool double_slots(struct rows *rows)
{
    __typeof__(rows->slots) larger = {.count = 2 * rows->slots.count};

    larger.items = pages_grow(NULL, &larger.capacity, larger.count, sizeof *larger.items);
    if (larger.items == NULL)
        return false;
    PAGES_FREE(rows->slots);
    rows->slots = larger;
    for (uint32_t index = 1; index < rows->all.count; index++)
        enter_in_slots(rows, index);
    return true;
}

uint32_t rows_add(struct rows *rows, uint32_t parent, unsigned kind, unsigned variant, uint32_t id,
                  uint32_t other)
{
    uint32_t index = (uint32_t)rows->all.count;

    rows->has_failed |= index == INT32_MAX || !PAGES_RESERVE(rows->all, index + 1) ||
                        (2 * (size_t)index > rows->slots.count && !double_slots(rows));
    if (rows->has_failed)
        return 0;
    rows->all.items[rows->all.count++] =
        (struct row){.totals = {parent, (uint16_t)kind, (uint16_t)variant, id, other, NO_VALUES}};
    enter_in_slots(rows, index);
    return index;
}

static bool has_sums(const struct totals_values *values)
{
    return (values->count | values->ticks | values->bytes | values->more | values->most) != 0 ||
           values->least != UINT64_MAX;
}

/* Gives each row that is to be written its place plus 1, and returns how many there are. */
static uint32_t number_rows(struct rows *rows)
{
    struct row *all = rows->all.items;
    uint32_t count = 0;

    EACH (row, rows->all)
        row->number = row == all || has_sums(&row->totals.values);
    for (size_t index = rows->all.count; index-- > 1;)
        all[all[index].totals.parent].number |= all[index].number;
    EACH (row, rows->all)
        row->number = row->number != 0 ? ++count : 0;
    return count;
}

bool rows_write(struct rows *rows, struct totals_slice head, word_array *words)
{
    head.rows = number_rows(rows);
    words->count = TOTALS_SLICE_WORDS + head.rows * TOTALS_ROW_WORDS;
    rows->has_failed |= !PAGES_RESERVE(*words, words->count);
    if (rows->has_failed)
        return false;

    struct totals_slice *slice = (struct totals_slice *)words->items;

    *slice = head;
    EACH (row, rows->all) {
        struct totals_row copy = row->totals;

        copy.parent = rows->all.items[copy.parent].number - 1;
        if (row->number != 0)
            totals_set_row(slice, row->number - 1, &copy);
    }
    return true;
}

void rows_clear(struct rows *rows)
{
    EACH (row, rows->all)
        row->totals.values = NO_VALUES;
}

static void add_values(struct totals_values *sum, const struct totals_row *row)
{
    const struct totals_values *part = &row->values;

    sum->count += part->count;
    sum->ticks += part->ticks;
    sum->bytes += part->bytes;
    sum->more += part->more + (totals_is_call(row->kind) && sum->bytes < part->bytes);
    sum->least = part->least < sum->least ? part->least : sum->least;
    sum->most = part->most > sum->most ? part->most : sum->most;
}

bool rows_add_slice(struct rows *rows, const struct totals_slice *slice)
{
    for (size_t place = 0; place < slice->rows && !rows->has_failed; place++) {
        struct totals_row row = totals_row_at(slice, place);
        uint32_t index = 0;

        if (place > 0 && (row.parent >= place || row.kind == TOTALS_TOP))
            return false;
        if (place > 0)
            index = rows_find(rows, rows->all.items[row.parent].number, row.kind, row.variant,
                              row.id, row.other);
        /* No two rows of a slice have one key, so the table has as many as the slice so far. */
        if (place >= rows->all.count)
            return false;
        rows->all.items[place].number = index;
        add_values(&rows->all.items[index].totals.values, &row);
    }
    return !rows->has_failed;
}
