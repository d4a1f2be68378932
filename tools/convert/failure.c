#include "tools/convert/failure.h"

#include "common/base/alloc.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static __thread char *noted;

bool failure_note(const char *format, ...)
{
    char line[2 * PATH_MAX];
    va_list arguments;

    if (noted != NULL)
        return false;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    noted = xstrdup(line);
    return false;
}

bool failure_note_errno(const char *action, const char *path)
{
    return failure_note("cannot %s %s (%s)", action, path, strerror(errno));
}

void failure_note_unless_absent(const char *action, const char *path)
{
    if (errno != ENOENT && errno != ENOTDIR)
        failure_note_errno(action, path);
}

bool failure_is_noted(void)
{
    return noted != NULL;
}

char *failure_take(void)
{
    char *line = noted;

    noted = NULL;
    return line;
}

void failure_forget(void)
{
    free(failure_take());
}
