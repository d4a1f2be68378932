#include "common/base/ranks.h"

#include "common/base/alloc.h"
#include "test/support/random.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#define RANKS 200

Test(ranks, a_list_holds_just_what_was_written)
{
    static const char *const blanks[] = {"", "", " ", "\t", "\r\n"};

    for (uint64_t round = 0, seed = 1; round < 500; round++) {
        char list[256] = "";
        uint64_t expected = 0;

        for (uint64_t parts = 1 + random_below(&seed, 5); parts > 0; parts--) {
            unsigned first = random_below(&seed, 55), last = first + random_below(&seed, 8);
            const char *blank = blanks[random_below(&seed, COUNT_OF(blanks))];
            size_t used = strlen(list);

            snprintf(list + used, sizeof list - used, first < last ? "%s%s%u%s-%u" : "%s%s%u%s",
                     used > 0 ? "," : "", blank, first, blank, last);
            expected |= (UINT64_C(2) << last) - (UINT64_C(1) << first);
        }
        cr_assert_null(ranks_check(list), "%s", list);
        for (uint32_t rank = 0; rank < 64; rank++)
            cr_assert_eq(ranks_contain(list, rank), expected >> rank & 1, "%u in %s", rank, list);
    }
}

Test(ranks, an_unclear_list_is_refused)
{
    static const char *const lists[] = {"",    ",",    "1,,2", "-1",         "1-",  "3-1",
                                        "1 2", "0x10", "1.5",  "2147483648", "all", "1;2"};

    for (size_t i = 0; i < COUNT_OF(lists); i++)
        cr_assert_not_null(ranks_check(lists[i]), "\"%s\"", lists[i]);
}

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
