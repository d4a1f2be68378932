/* The names that a run tries for its result directory. Every function needs the lock. */
#ifndef TPROF_RECORD_RESULT_NAME_H
#define TPROF_RECORD_RESULT_NAME_H
#include <limits.h>
#include <stdbool.h>

/* This limit leaves room in a path for the names inside a result. */
#define MAX_RESULT_LENGTH (PATH_MAX - 512)

/* Notes the starting directory, before the program can leave it. */
void result_name_start(void);

/* Whether the settings name the result directory. */
bool result_name_is_given(void);
/* That directory's absolute path if they do, and else the starting directory. */
const char *result_name_wanted(void);

/* Puts a candidate into recorder.result. Generation 0 is `base` itself, 1 is base-KEY, 2 is
 * base-KEY-2, and so on. A NULL `base` stands for the default, tprof-PROGRAM. */
void result_name_try(const char *base, unsigned generation);

/* Removes what result_name_try has left on disk, after its candidate could not be used. */
void result_name_abandon(void);

#endif
