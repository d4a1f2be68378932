/* On x86-64 the Clang plugin has functions reach the hooks through a relay, with a call that
 * serves one function only. The relay's second argument is not a return address but the function's
 * stack pointer, less than so many bytes above the relay's own. Compiled programs contain relays,
 * so this must never change. */
#ifndef TPROF_FORMAT_RELAY_H
#define TPROF_FORMAT_RELAY_H

#define RELAY_MAX_FRAME 256

#endif
