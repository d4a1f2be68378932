/* Deleting temporary files when a signal such as Ctrl-C ends the process. */
#ifndef TPROF_BASE_ENDINGS_H
#define TPROF_BASE_ENDINGS_H
#include <signal.h>

/* SIGHUP, SIGINT, SIGQUIT and SIGTERM. */
sigset_t ending_signals(void);

/* Has `clean_up` called in a signal handler before one of them ends the process. A signal that is
 * ignored, as under nohup, or that has another handler is left alone. */
void at_ending_signal(void (*clean_up)(void));

#endif
