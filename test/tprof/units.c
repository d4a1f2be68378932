/* Numbers as text. */
#include "tools/tprof/output/report.h"

#include <criterion/criterion.h>

Test(units, what_a_difference_leaves_by_rounding_is_zero)
{
    cr_assert_str_eq(in_words(UNIT_CHANGE, 0.3 - (0.1 + 0.2)).text, "0 s");
    cr_assert_str_eq(in_words(UNIT_CHANGE, 0.1 + 0.2 - 0.3).text, "0 s");
    cr_assert_str_eq(in_words(UNIT_CHANGE, -1e-10).text, "-0.10 ns");
}
