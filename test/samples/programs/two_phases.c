/* Two phases take turns many times, with lengths that keep no step with the samples. The phase `a`
 * has about 0.2 s in `in_a`, and `b` about 0.8 s in `in_b`. */
#include "spin.h"

#include <stdlib.h>
#include <tprof.h>

KEPT static void in_a(void)
{
    SPIN_FOR(0.001 * drand48());
}

KEPT static void in_b(void)
{
    SPIN_FOR(0.004 * drand48());
}

int main(void)
{
    for (int round = 0; round < 400; round++) {
        tprof_begin("a");
        in_a();
        tprof_end("a");
        tprof_begin("b");
        in_b();
        tprof_end("b");
    }
}
