/* What a result directory is called. All of it needs the recorder's lock. */
#ifndef TPROF_RECORD_RESULT_NAME_H
#define TPROF_RECORD_RESULT_NAME_H
#include <limits.h>
#include <stdbool.h>

/* Leaves room in a path for the names inside a result. */
#define MAX_RESULT_LENGTH (PATH_MAX - 512)

/* Notes the starting directory, which the program may leave. */
void name_locate(void);

/* The directory from the settings if they give one, or else the starting directory. */
const char *name_wanted(void);
bool name_is_given(void);

/* Puts a name into recorder.result. Generation 0 is `base` itself; then come base-KEY, base-KEY-2…
 * A NULL base is the default name. */
void name_candidate(const char *base, unsigned generation);

/* The last candidate could not be used. */
void name_withdraw(void);

#endif
