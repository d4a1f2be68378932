/* Text for a terminal. */
#ifndef TPROF_OUTPUT_TERMINAL_H
#define TPROF_OUTPUT_TERMINAL_H
#include <stdbool.h>
#include <stdio.h>

/* Prints `text` from column `column` on, breaking it into lines that are indented by `indent`. */
void print_wrapped(FILE *out, const char *text, int column, int indent);

/* Returns `text` as one word for a shell, to free. */
char *shell_word(const char *text);

/* Whether standard output is the user's terminal, and takes colours. */
bool terminal_has_colour(void);

#endif
