/* Making text from a trace or a command line harmless. */
#ifndef TPROF_READER_SAFE_TEXT_H
#define TPROF_READER_SAFE_TEXT_H
#include <stdarg.h>

/* Returns a copy to free in which control characters are written as \x1b. If the text is not
 * UTF-8, so is every byte beyond ASCII. */
char *safe_text(const char *text);
char *safe_format(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));

#endif
