/* Two phases take turns many times. The phase `a` has 0.4 s in `in_a`, and `b` as much in `in_b`.
 */
#include "spin.h"

#include <tprof.h>

KEPT static void in_a(void)
{
    SPIN_FOR(0.001);
}

KEPT static void in_b(void)
{
    SPIN_FOR(0.00101);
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
