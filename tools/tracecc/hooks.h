/* The flags with which a compiler puts the function hooks into a program. */
#ifndef TRACECC_HOOKS_H
#define TRACECC_HOOKS_H
#include "tools/tracecc/arguments.h"

/* Adds the flags that suit `compiler`, which may be run to find out what it is. Returns NULL, or
 * why `auto` must make do without the GCC plugin. */
const char *hooks_add_flags(struct words *command, const struct words *compiler,
                            enum functions functions);

#endif
