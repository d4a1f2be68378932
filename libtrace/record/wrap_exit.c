/* The wrappers of the functions that end a process without calling the handlers of exit. */
#include "libtrace/adapter.h"
#include "libtrace/record/shutdown.h"
#include "libtrace/record/wrap.h"

#include <stdlib.h>
#include <unistd.h>

DECLARE_REAL(_exit)
DECLARE_REAL(quick_exit)

TPROF_EXPORT void _exit(int status)
{
    shutdown_process(status);
    REAL(_exit)(status);
    __builtin_unreachable();
}

TPROF_EXPORT void _Exit(int status)
{
    _exit(status);
}

TPROF_EXPORT void quick_exit(int status)
{
    shutdown_note_quick_exit(status);
    REAL(quick_exit)(status);
    __builtin_unreachable();
}
