/* Tests how the totals correct two causes of one late thread, whose waits the windows have cut. */
#include "tools/tprof/diagnosis/waits/cut_causes.h"

#include <criterion/criterion.h>

enum {
    FIRST,
    SECOND,
    BALANCED,
    PATHS
};

static void list_excesses(const void *context, uint32_t cause, path_excesses *list)
{
    (void)cause;
    for (uint32_t path = 0; path < PATHS; path++)
        *ARRAY_ADD(*list) = (struct path_excess){path, ((const double *)context)[path]};
}

struct example {
    double excesses[PATHS];
    uint64_t waited[2];
    uint32_t seen[2], expected[2];
};

static void assert_verdicts(struct example example, bool is_cut)
{
    struct cause causes[] = {{.is_cut = is_cut}, {.is_cut = is_cut}};
    struct waits waits = {.causes = {.items = causes, .count = 2}};
    struct parties parties[] = {{1, 0, example.waited[0], true}, {1, 0, example.waited[1], true}};
    struct verdict verdicts[] = {{example.seen[0], 1}, {example.seen[1], 1}};

    check_cut_causes(&waits, parties, list_excesses, example.excesses, verdicts);
    cr_assert_eq(verdicts[0].path, example.expected[0]);
    cr_assert_eq(verdicts[1].path, example.expected[1]);
}

Test(cut_causes, each_gets_the_excess_of_its_own_size)
{
    assert_verdicts((struct example){{210, 120}, {115, 200}, {BALANCED, NONE}, {SECOND, FIRST}},
                    true);
}

Test(cut_causes, a_confirmed_one_stays_although_another_path_fits_better)
{
    assert_verdicts((struct example){{100, 60}, {100, 60}, {SECOND, FIRST}, {SECOND, FIRST}}, true);
}

/* The ranks take turns in the first path, which so has no excess. */
Test(cut_causes, an_excess_explains_only_one)
{
    assert_verdicts((struct example){{0, 60}, {80, 60}, {FIRST, SECOND}, {FIRST, SECOND}}, true);
    assert_verdicts((struct example){{0, 60}, {80, 60}, {FIRST, BALANCED}, {FIRST, SECOND}}, true);
}

Test(cut_causes, whole_waits_need_no_confirmation)
{
    assert_verdicts((struct example){{100, 0}, {100, 5}, {BALANCED, SECOND}, {BALANCED, SECOND}},
                    false);
}
