/* Notes about the whole run. Unlike a process's own notes, they reach the archive even if the
 * process is a helper that is left out. */
#ifndef TPROF_RECORD_RUN_NOTES_H
#define TPROF_RECORD_RUN_NOTES_H
#include <stdbool.h>

/* Keeps the note "`subject` `rest`", once for the run. A warning is also printed. */
void run_note(const char *subject, const char *rest, bool is_warning);

#endif
