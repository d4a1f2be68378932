/* Sharing SAMPLE_SIGNAL with the program, by wrapping the functions that set handlers and masks.
 * Where the sampler is preloaded, the program can neither replace the sampler's handler nor block
 * the signal, although both seem to work. The program's own handler gets every such signal that no
 * sample timer sent. */
#ifndef TPROF_SAMPLER_SAMPLE_SIGNAL_H
#define TPROF_SAMPLER_SAMPLE_SIGNAL_H
#include <signal.h>
#include <stdbool.h>

/* `take` runs with all signals blocked, and returns false for a signal that is not its own. */
void sample_signal_install(bool (*take)(const siginfo_t *info, void *context));

/* Lets this thread have the signal, whatever mask it inherited. */
void sample_signal_unblock(void);

/* False once the program has taken the signal for itself, in a way that bypassed the wrappers. */
bool sample_signal_is_ours(void);

#endif
