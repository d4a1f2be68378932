/* Buffers for a path or a page of text, which must not lie on the program's stack: a thread or a
 * signal handler may have little of it. Thread-local storage would be taken from the stack too.
 *
 * Threads share the buffers in a way that ThreadSanitizer cannot see. So fill them by SYS, and
 * never by a function of the C library, which the sanitizer would watch. */
#ifndef TPROF_IO_SCRATCH_H
#define TPROF_IO_SCRATCH_H
#include <limits.h>

#define SCRATCH_SIZE PATH_MAX

/* Neither waits or changes errno. scratch_take returns NULL if memory has run out, and
 * scratch_return accepts that. */
char *scratch_take(void);
void scratch_return(char *buffer);

#endif
