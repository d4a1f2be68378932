/* The properties of this process, among them the notes and warnings that adapters have for the
 * user. Each is stored as a definition. */
#include "common/format/core.h"
#include "libtrace/record/definitions.h"
#include "libtrace/record/lock.h"
#include "libtrace/record/messages.h"
#include "libtrace/record/process.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define MAX_PROPERTY 4096
#define MAX_DISTINCT_NOTES 128

/* Needs the lock, and returns the value. A property alone is no reason to give a helper process its
 * files, so it is remembered until the process has them. */
static const char *add_property(const char *name, const char *format, va_list arguments)
{
    static char value[MAX_PROPERTY];

    name += strlen(NAME_PREFIX);
    process_start();
    vsnprintf(value, sizeof value, format, arguments);
    (recorder.phase == PHASE_NO_FILES ? define_and_remember : define)(
        SPOOL_PROPERTY, name, strlen(name) + 1, value, strlen(value) + 1);
    return value;
}

void tprof_property(const char *name, const char *format, ...)
{
    va_list arguments;

    recorder_lock();
    va_start(arguments, format);
    add_property(name, format, arguments);
    va_end(arguments);
    recorder_unlock();
}

static void add_note(bool is_warning, const char *format, va_list arguments)
{
    static const char *seen[MAX_DISTINCT_NOTES];
    size_t i = 0;

    /* Adapters repeat a note on every call that it applies to, so look before locking. */
    while (i < MAX_DISTINCT_NOTES && LOAD(seen[i]) != NULL)
        if (seen[i++] == format)
            return;
    recorder_lock();
    while (i < MAX_DISTINCT_NOTES && seen[i] != NULL && seen[i] != format)
        i++;
    if (i < MAX_DISTINCT_NOTES && seen[i] == NULL) {
        const char *text = add_property(PROPERTY_NOTE, format, arguments);

        STORE(seen[i], format);
        if (is_warning && recorder.phase != PHASE_OFF)
            message("%s", text);
    }
    recorder_unlock();
}

void tprof_note(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    add_note(false, format, arguments);
    va_end(arguments);
}

void tprof_warn(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    add_note(true, format, arguments);
    va_end(arguments);
}
