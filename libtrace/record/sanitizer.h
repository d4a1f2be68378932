/* Hiding the recorder from a ThreadSanitizer that the program was built with.
 *
 * The sanitizer sees what the recorder's calls of the C library read and write, but not the lock
 * that orders them, and would report races. Telling it of the lock would order the program's own
 * threads too, and hide their true races. */
#ifndef TPROF_RECORD_SANITIZER_H
#define TPROF_RECORD_SANITIZER_H
#include <stdbool.h>

bool sanitizer_is_loaded(void);
/* ThreadSanitizer keeps a signal until the thread's next call of the C library. */
bool sanitizer_delays_signals(void);

void sanitizer_look_away(void);
void sanitizer_look_again(void);

#endif
