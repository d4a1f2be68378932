/* A table of rows of totals (common/format/totals.h), in which a row keeps its index. */
#ifndef TPROF_SUMS_ROWS_H
#define TPROF_SUMS_ROWS_H
#include "common/base/alloc.h"
#include "common/base/compiler.h"
#include "common/format/totals.h"

struct row {
    struct totals_row totals;
    /* For the fast path of sums.c. `match` is the parent and the code of an entry that may go
     * straight to this row, or 0. `next` has the rows that were entered the last time
     * right after its entry, and after its exit. */
    uint64_t match;
    uint32_t next[2];
    uint32_t number; /* its place in the slice that is being written or added */
    uint64_t throttled_at;
    uint32_t depth; /* how many calls its path has */
    uint32_t open;  /* of a shared call: how many of its calls are open */
};

typedef ARRAY(uint64_t) word_array; /* in pages (pages.h) */

struct rows {
    ARRAY(struct row) all;
    ARRAY(uint32_t) slots; /* a hash table of indexes; its count is its mask plus 1 */
    bool has_failed;       /* memory ran out, so the sums are wrong */
};

/* Makes row 0. Returns false if there is no memory. */
bool rows_start(struct rows *rows);
void rows_free(struct rows *rows);

/* The slot that has the index of the row with this key, or else 0. */
static inline uint32_t *rows_slot(const struct rows *rows, uint32_t parent, unsigned kind,
                                  unsigned variant, uint32_t id, uint32_t other)
{
    uint64_t hash = ((uint64_t)parent << 32 | id) * UINT64_C(0x9e3779b97f4a7c15) +
                    ((uint64_t)other << 32 | kind << 16 | variant) * UINT64_C(0xd1342543de82ef95);

    for (size_t at = (hash ^ hash >> 29) >> 24;; at++) {
        uint32_t *slot = &rows->slots.items[at & (rows->slots.count - 1)];
        const struct totals_row *row = &rows->all.items[*slot].totals;

        if (*slot == 0 || (row->parent == parent && row->id == id && row->other == other &&
                           row->kind == kind && row->variant == variant))
            return slot;
    }
}

/* Adds a row that the table lacks, and returns its index. That is 0 if memory has run out. */
uint32_t rows_add(struct rows *rows, uint32_t parent, unsigned kind, unsigned variant, uint32_t id,
                  uint32_t other);

static inline uint32_t rows_find(struct rows *rows, uint32_t parent, unsigned kind,
                                 unsigned variant, uint32_t id, uint32_t other)
{
    return *rows_slot(rows, parent, kind, variant, id, other)
               ?: rows_add(rows, parent, kind, variant, id, other);
}

static inline void values_see(struct totals_values *values, uint64_t value)
{
    if (UNLIKELY(value < values->least))
        values->least = value;
    if (UNLIKELY(value > values->most))
        values->most = value;
}

/* Makes `words` a slice with the sums so far. `head` has all but the number of rows. */
bool rows_write(struct rows *rows, struct totals_slice head, word_array *words);

/* Sets all sums to zero. */
void rows_clear(struct rows *rows);

/* Adds the sums of a whole slice. Returns false if it is damaged. */
bool rows_add_slice(struct rows *rows, const struct totals_slice *slice);

#endif
