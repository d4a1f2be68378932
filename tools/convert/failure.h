/* Keeps the first failure of the calling thread, as a stream keeps its error flag.
 *
 * A file that cannot be read must never be taken for one that is missing or damaged. So whoever
 * meets an error notes it here, and may then go on as if the file were missing. Each step that
 * keeps or deletes something first asks failure_is_noted. */
#ifndef TPROF_CONVERT_FAILURE_H
#define TPROF_CONVERT_FAILURE_H
#include <stdbool.h>

/* Notes one line for the user, unless a failure is noted already. Returns false. */
bool failure_note(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Notes "cannot ACTION PATH" with the cause that errno gives. Returns false. */
bool failure_note_errno(const char *action, const char *path);

/* Does the same, unless errno says only that there is no such file. */
void failure_note_unless_absent(const char *action, const char *path);

bool failure_is_noted(void);

/* Returns the noted line, to be freed, or NULL. No failure is noted afterwards. */
char *failure_take(void);
void failure_forget(void);

#endif
