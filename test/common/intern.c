#include "common/base/intern.h"

#include "test/support/random.h"

#include <criterion/criterion.h>
#include <stdlib.h>

/* So many that some of them share their 32-bit hash. */
#define KEYS 400000

Test(intern, numbers_keys_in_order_of_first_sight)
{
    struct intern table = {0};
    uint32_t expected[200] = {0}, count = 0;

    for (uint64_t round = 0, seed = 3; round < 2000; round++) {
        uint64_t key = random_below(&seed, COUNT_OF(expected));

        expected[key] = expected[key] != 0 ? expected[key] : ++count;
        cr_assert_eq(intern(&table, &key, sizeof key, NULL), expected[key] - 1);
        cr_assert_eq(*(const uint64_t *)intern_key(&table, expected[key] - 1), key);
    }
    intern_free(&table);
}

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
