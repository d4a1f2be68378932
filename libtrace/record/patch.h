/* Turning off the calls to the function hooks in the program's code. */
#ifndef TPROF_RECORD_PATCH_H
#define TPROF_RECORD_PATCH_H

/* In place of a hook: the site has called a relay (relay.h). */
#define PATCH_RELAY ((const void *)0)

/* `hook` was called for `function`, which is no longer recorded, and will return to `site`.
 * Disables that call where this is safe and the system allows it. A site that stays is passed
 * again on every call, so refusing it a second time must cost next to nothing.
 * Thread-safe, async-signal-safe, and leaves errno alone. */
void patch_site(const void *site, const void *hook, const void *function);

#endif
