/* This library is built without unwind tables and stripped, so its static function has no name. */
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
