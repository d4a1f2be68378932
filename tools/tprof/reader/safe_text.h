/* Making text from a trace or a command line harmless. */
#ifndef TPROF_READER_SAFE_TEXT_H
#define TPROF_READER_SAFE_TEXT_H
#include <stdarg.h>
#include <stdio.h>

/* Returns a copy to free in which control characters are written as \x1b. If the text is not
 * UTF-8, so is every byte beyond ASCII. */
char *safe_text(const char *text);
char *safe_format(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));

/* Prints `text` from column `column` on, breaking it into lines that are indented by `indent`. */
void print_wrapped(FILE *out, const char *text, int column, int indent);

/* Returns `text` as one word for a shell, to free. */
char *shell_word(const char *text);

#endif
