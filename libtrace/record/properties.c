/* The properties of this process, among them the notes and warnings that adapters have for the
 * user. Each is stored as a definition. */
#include "common/format/core.h"
#include "libtrace/record/definitions.h"
#include "libtrace/record/lock.h"
#include "libtrace/record/messages.h"
#include "libtrace/record/own_stack.h"
#include "libtrace/record/process.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define MAX_PROPERTY 4096
#define MAX_DISTINCT_NOTES 128

struct property {
    const char *name, *format;
    va_list arguments;
    bool is_warning;
};

/* A property alone is no reason to give a helper process its files, so it is remembered until the
 * process has them. */
static void add_property(void *argument)
{
    static char value[MAX_PROPERTY];
    struct property *property = argument;
    const char *name = property->name + strlen(NAME_PREFIX);

    process_start();
    vsnprintf(value, sizeof value, property->format, property->arguments);
    (recorder.phase == PHASE_NO_FILES ? define_and_remember : define)(
        SPOOL_PROPERTY, name, strlen(name) + 1, value, strlen(value) + 1);
    if (property->is_warning && recorder.phase != PHASE_OFF)
        message("%s", value);
}

void tprof_property(const char *name, const char *format, ...)
{
    struct property property = {.name = name, .format = format};

    va_start(property.arguments, format);
    call_locked(add_property, &property);
    va_end(property.arguments);
}

static void add_note(struct property *note)
{
    static const char *seen[MAX_DISTINCT_NOTES];
    size_t i = 0;

    /* Adapters repeat a note on every call that it applies to, so look before locking. */
    while (i < MAX_DISTINCT_NOTES && LOAD(seen[i]) != NULL)
        if (seen[i++] == note->format)
            return;
    recorder_lock();
    while (i < MAX_DISTINCT_NOTES && seen[i] != NULL && seen[i] != note->format)
        i++;
    if (i < MAX_DISTINCT_NOTES && seen[i] == NULL) {
        call_locked(add_property, note);
        STORE(seen[i], note->format);
    }
    recorder_unlock();
}

void tprof_note(const char *format, ...)
{
    struct property note = {.name = PROPERTY_NOTE, .format = format};

    va_start(note.arguments, format);
    add_note(&note);
    va_end(note.arguments);
}

void tprof_warn(const char *format, ...)
{
    struct property note = {.name = PROPERTY_NOTE, .format = format, .is_warning = true};

    va_start(note.arguments, format);
    add_note(&note);
    va_end(note.arguments);
}
