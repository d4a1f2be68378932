#include "common/base/map.h"

#include "test/support/random.h"

#include <criterion/criterion.h>

#define KEYS 300

Test(map, behaves_like_an_array)
{
    uint32_t model[KEYS] = {0};
    struct map map = {0};
    uint64_t seed = 1;
    size_t count = 0, wrong = 0;

    for (uint32_t step = 1; step < 100000; step++) {
        uint32_t key = random_below(&seed, KEYS), before = model[key];

        model[key] = random_below(&seed, 2) ? step : 0;
        count += (model[key] != 0) - (before != 0);
        wrong += map_get(&map, map_key(key, key % 3)) != before - 1;
        if (model[key] != 0)
            map_set(&map, map_key(key, key % 3), step - 1);
        else
            wrong += map_take(&map, map_key(key, key % 3)) != before - 1;
        wrong += map.count != count;
    }
    cr_assert_eq(wrong, 0);
    map_free(&map);
}
