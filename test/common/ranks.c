#include "common/base/ranks.h"

#include "test/support/random.h"

#include <criterion/criterion.h>
#include <string.h>

#define RANKS 200

Test(ranks, prints_runs_as_ranges)
{
    const bool chosen[11] = {[1] = true, [4] = true, [5] = true, [6] = true, [10] = true};
    char list[64];

    cr_assert_eq(ranks_print(list, sizeof list, chosen, 11), 5);
    cr_assert_str_eq(list, "1,4-6,10");
    cr_assert_eq(ranks_print(list, sizeof list, chosen, 1), 0);
    cr_assert_str_eq(list, "");
}

Test(ranks, a_printed_list_names_the_first_of_the_chosen_ranks)
{
    for (uint64_t round = 0, seed = 1; round < 200; round++) {
        char list[4 * RANKS + RANKS_RANGE_SIZE];
        size_t size = round % 2 ? sizeof list : RANKS_RANGE_SIZE + random_below(&seed, 100);
        bool chosen[RANKS];
        uint32_t seen = 0;

        for (uint32_t rank = 0; rank < RANKS; rank++)
            chosen[rank] = random_below(&seed, 2);

        uint32_t named = ranks_print(list, size, chosen, RANKS);

        cr_assert_lt(strlen(list), size);
        cr_assert_null(ranks_check(list));
        for (uint32_t rank = 0; rank < RANKS; rank++)
            cr_assert_eq(ranks_contain(list, rank), chosen[rank] && seen++ < named);
        cr_assert(size < sizeof list || named == seen);
    }
}
