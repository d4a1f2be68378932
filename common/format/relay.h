/* What the recorder relies on in a "relay". On x86-64 the Clang plugin has a function call a relay,
 * which saves the registers and then calls the hook. Each call of a relay serves one function only.
 *
 * A relay passes the function's stack pointer as the hook's second argument, where other callers
 * pass a return address. The hook tells the two apart because that stack pointer lies less than
 * RELAY_MAX_FRAME bytes above its own. Compiled programs contain relays, so this value must never
 * change. */
#ifndef TPROF_FORMAT_RELAY_H
#define TPROF_FORMAT_RELAY_H

#define RELAY_MAX_FRAME 256

#endif
