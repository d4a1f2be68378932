/* Sharing SAMPLE_SIGNAL with the program. Where the sampler is preloaded, the program can neither
 * replace the handler nor block the signal, although it seems so to the program, whose own handler
 * gets every such signal that no ticker sent. */
#ifndef TPROF_SAMPLER_SAMPLE_SIGNAL_H
#define TPROF_SAMPLER_SAMPLE_SIGNAL_H
#include <signal.h>
#include <stdbool.h>

/* `take` runs with all signals blocked, and returns false for a signal that is not its own. */
void signals_install(bool (*take)(const siginfo_t *info, void *context));

/* Lets this thread have the signal, whatever mask it inherited. */
void signals_unblock(void);

/* False once the program has taken the signal for itself, past the wrappers. */
bool signals_are_ours(void);

#endif
