/* Allocates 100 blocks in `few` and 300 in `many`, through a function that is built with -DLIBRARY.
 * Its frame has the same place on both paths, and holds a stale copy of its return address. */
#include <stdlib.h>

#define FUNCTION __attribute__((noipa, optimize("no-optimize-sibling-calls")))

void allocate(void);

#ifdef LIBRARY
void *volatile kept;

FUNCTION void allocate(void)
{
    static void *first_caller;
    void *volatile copy;

    first_caller = first_caller ?: __builtin_return_address(0);
    copy = first_caller;
    kept = malloc(1000);
    (void)copy;
}
#else
FUNCTION void few(void)
{
    allocate();
}

FUNCTION void many(void)
{
    allocate();
}

int main(void)
{
    for (int i = 0; i < 400; i++)
        (i % 4 == 0 ? few : many)();
    return 0;
}
#endif
