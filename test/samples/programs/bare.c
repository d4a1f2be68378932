/* Built with neither unwind tables nor, as a library, the symbol of its static function. */
#include "spin.h"

static KEPT void hidden(void)
{
    SPIN_FOR(0.1);
}

void bare(void)
{
    hidden();
    NO_TAIL_CALL;
}
