/* Notes about the whole run. Unlike a process's own notes, they reach the archive even if the
 * process is a helper that is left out. */
#ifndef TPROF_RECORD_RUN_NOTES_H
#define TPROF_RECORD_RUN_NOTES_H
#include <stdbool.h>

struct run_note {
    const char *property;           /* PROPERTY_NOTE, PROPERTY_UNSEEN or PROPERTY_MPI_UNSEEN */
    const char *start, *name, *end; /* the parts of its text */
    bool is_warning;                /* it is also printed */
};

/* Keeps the note, once for the run. */
void run_note(struct run_note note);

#endif
