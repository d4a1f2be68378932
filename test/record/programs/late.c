/* A library whose exit handler runs after the recorder's: it is registered before that one. */
#include "common.h"

TRACED void too_late(int status, void *unused)
{
    (void)unused;
    printf("late %d\n", status);
}

UNTRACED __attribute__((constructor)) void arrange(void)
{
    on_exit(too_late, NULL);
}
