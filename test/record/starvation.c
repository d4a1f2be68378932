/* Tests how often the watcher reads a process's time in the run queue. */
#include "tools/watch/starvation.h"

#include <criterion/criterion.h>

#define QUICK_NS 50000
#define SLOW_NS 5000000

Test(starvation, only_slow_looks_in_a_row_put_off_the_next)
{
    struct starvation starvation = {0};

    starvation_plan(&starvation, 0, QUICK_NS);
    starvation_plan(&starvation, 0, SLOW_NS);
    cr_assert_eq(starvation.next_look_ns, 10000000);
    starvation_plan(&starvation, 0, SLOW_NS);
    cr_assert_eq(starvation.next_look_ns, 1000000000);
}
