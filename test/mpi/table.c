/* Tests the MPI adapter's hash table against a plain list. */
#include "mpi/table.h"
#include "libtrace/adapter.h"
#include "mpi/memory.h"
#include "test/support/random.h"

#include <criterion/criterion.h>

enum {
    ITEMS = 500,
    KEYS = 90
};

/* These stand in for the recorder, which is not loaded here. */
bool tprof_hold(void)
{
    return false;
}

void tprof_release(void)
{
    cr_assert_fail("nothing is held");
}

void tprof_lose(enum tprof_loss cause, uint64_t events)
{
    cr_assert_fail("%d events were lost for cause %d", (int)events, cause);
}

struct item {
    struct table_entry entry;
    int added; /* the step that added it, or 0 if it is not in the table */
};

static void assert_newest_first(struct handle_table *table, const struct item *items, uint64_t key)
{
    int present = 0, last = INT32_MAX;

    for (int i = 0; i < ITEMS; i++)
        present += items[i].added > 0 && items[i].entry.key == key;
    for (struct item *item = table_find(table, key); item != NULL;
         item = table_next(&item->entry)) {
        if (item->entry.key != key || item->added == 0 || item->added >= last)
            cr_assert_fail("key %d leads to the item of step %d", (int)key, item->added);
        last = item->added;
        present--;
    }
    if (present != 0)
        cr_assert_fail("key %d lacks %d items", (int)key, present);
}

Test(mpi_table, keeps_equal_keys_in_order)
{
    static struct item items[ITEMS];
    struct handle_table table = {0};
    uint64_t seed = 7;

    for (int step = 1; step < 5000; step++) {
        struct item *item = &items[random_below(&seed, ITEMS)];

        if (item->added > 0)
            table_remove(&table, &item->entry);
        else
            table_add(&table, &item->entry, 64 * random_below(&seed, KEYS));
        item->added = item->added > 0 ? 0 : step;
        assert_newest_first(&table, items, item->entry.key);
        assert_newest_first(&table, items, 64 * random_below(&seed, KEYS));
    }
    cr_assert_leq(table.count, table.mask + 1);
    memory_free(table.buckets);
}
