/* Keeping the borrowed signal off an alternate stack of the program while one of its handlers runs
 * there, since the stack may have room for one signal only. The handler's mask gets the signal,
 * which the program is not shown. */
#ifndef TPROF_RECORD_HANDLER_SHIELD_H
#define TPROF_RECORD_HANDLER_SHIELD_H
#include <signal.h>

/* Shields the present handlers and all later ones. Only the first call has an effect. */
void handler_shield_raise(void);

/* The C library's sigaction, with the shield if that is up. */
int handler_shield_change(int number, const struct sigaction *action, struct sigaction *old);

#endif
