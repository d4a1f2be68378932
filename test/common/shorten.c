#include "common/symbols/shorten.h"
#include "common/base/alloc.h"

#include <criterion/criterion.h>
#include <stdlib.h>

static void assert_shortened(const char *name, enum shortening how, const char *expected)
{
    char *text = shorten_name(name, how);

    cr_assert_str_eq(text, expected);
    free(text);
}

Test(shorten, drops_what_the_outermost_brackets_hold)
{
    const char *name = "Grid<pair<int, f(int)> >::fill(std::vector<int>&) const";

    assert_shortened(name, SHORTEN_TEMPLATES, "Grid<...>::fill(std::vector<...>&) const");
    assert_shortened(name, SHORTEN_TO_NAME, "Grid::fill const");
    assert_shortened("<><>", SHORTEN_TEMPLATES, "<...><...>");
}

Test(shorten, keeps_a_name_that_it_would_garble)
{
    const char *names[] = {"operator<(A<int>, B)", "A<int>::operator->()", "(unknown)", "main", ""};

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_shortened(names[i], SHORTEN_TEMPLATES, names[i]);
        assert_shortened(names[i], SHORTEN_TO_NAME, names[i]);
    }
}
