#include "common/base/intern.h"

#include "test/support/random.h"

#include <criterion/criterion.h>
#include <stdlib.h>

/* So many that some of them share their 32-bit hash. */
#define KEYS 400000

Test(intern, removes_only_the_given_key_and_reuses_its_number)
{
    uint64_t *keys = xcalloc(KEYS, sizeof *keys), seed = 1;
    struct intern table = {0};
    size_t wrong = 0;
    uint32_t id;

    for (uint32_t i = 0; i < KEYS; i++) {
        keys[i] = random_below(&seed, UINT64_MAX);
        wrong += intern(&table, &keys[i], sizeof *keys, NULL) != i;
    }
    cr_assert_lt(table.by_hash.count, KEYS - 5, "too few keys share a hash to test that");
    for (uint32_t i = 0; i < KEYS; i += 2)
        wrong += !intern_remove(&table, &keys[i], sizeof *keys, &id) || id != i;
    for (uint32_t i = 0; i < KEYS; i++)
        wrong += intern_find(&table, &keys[i], sizeof *keys, &id) ? i % 2 == 0 || id != i : i % 2;
    cr_assert_eq(wrong, 0);
    cr_assert_not(intern_remove(&table, &keys[0], sizeof *keys, &id));

    id = intern_text(&table, "new");
    cr_assert_eq(id % 2, 0);
    cr_assert_str_eq(intern_key(&table, id), "new");
    cr_assert_eq(intern_count(&table), KEYS);
    intern_free(&table);
    free(keys);
}
