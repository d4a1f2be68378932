/* Spends its time on one line. */
#include "test/samples/programs/spin.h"

int main(void)
{
    SPIN_FOR(0.1); /* HEAVY */
    return 0;
}
