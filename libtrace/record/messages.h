/* The recorder's lines on standard error. */
#ifndef TPROF_RECORD_MESSAGES_H
#define TPROF_RECORD_MESSAGES_H
#include <stdbool.h>

/* Notes which file standard error is. If the program later closes it and opens another in its
 * place, nothing is written to that one. */
void messages_start(void);
/* Whether standard error is still that file. */
bool messages_are_possible(void);

/* Writes "tprof: ", the text and a newline. */
void message(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The text for minus an errno. Unlike strerror, this never allocates. */
const char *error_text(int error);

#endif
