/* Turning off the calls to the function hooks in the program's code. */
#ifndef TPROF_RECORD_PATCH_H
#define TPROF_RECORD_PATCH_H

/* A call that will return to `site` has led to a hook for `function`, which is no longer recorded.
 * `callee` is that hook, or an address inside the relay (common/format/relay.h) that was called in
 * its place. Disables that call where this is safe and the system allows it. A site that stays is
 * passed again on every call, so refusing it a second time must cost next to nothing. Thread-safe,
 * async-signal-safe, and leaves errno alone. */
void patch_site(const void *site, const void *callee, const void *function);

#endif
