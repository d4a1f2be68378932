/* The recorder's side of <tprof.h> and of the Fortran module. */
#define TPROF_DEFINING_CALLS_
#include "libtrace/user/tprof.h"

#include "libtrace/adapter.h"

#include <string.h>

static size_t without_padding(const char *name, size_t length)
{
    while (length > 0 && (name[length - 1] == ' ' || name[length - 1] == '\0'))
        length--;
    return length;
}

/* These two take a name as Fortran holds it: with a length, and perhaps padded with blanks. */
TPROF_EXPORT void tprof_begin_padded(const char *name, size_t length)
{
    length = without_padding(name, length);
    if (length > 0)
        tprof_phase_begin(name, length);
}

TPROF_EXPORT void tprof_end_padded(const char *name, size_t length)
{
    length = without_padding(name, length);
    if (length > 0)
        tprof_phase_end(name, length);
}

void tprof_begin(const char *name)
{
    tprof_begin_padded(name, name != NULL ? strlen(name) : 0);
}

void tprof_end(const char *name)
{
    tprof_end_padded(name, name != NULL ? strlen(name) : 0);
}

void tprof_pause(void)
{
    tprof_set_paused(true);
}

void tprof_resume(void)
{
    tprof_set_paused(false);
}
