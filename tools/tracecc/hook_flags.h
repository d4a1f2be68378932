/* The flags with which a compiler puts the function hooks into a program. */
#ifndef TPROF_TRACECC_HOOK_FLAGS_H
#define TPROF_TRACECC_HOOK_FLAGS_H
#include "tools/tracecc/arguments.h"

struct hooks {
    struct words flags;
    const char *lack;       /* why `auto` must make do without a plugin, or NULL */
    bool reach_inline_code; /* which must then have an address */
};

/* May run `compiler` to find out what it is. */
struct hooks hooks_choose(const struct words *compiler, enum functions functions);

#endif
