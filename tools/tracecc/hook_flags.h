/* The flags with which a compiler puts the function hooks into a program. */
#ifndef TPROF_TRACECC_HOOK_FLAGS_H
#define TPROF_TRACECC_HOOK_FLAGS_H
#include "tools/tracecc/arguments.h"

struct hook_flags {
    struct words flags;
    const char *why_no_plugin; /* why --tprof-functions=auto has no plugin, or NULL */
    bool in_inline_code;       /* inline functions get hooks too, and so need an address */
};

/* May run `compiler` to find out what it is. */
struct hook_flags hook_flags_choose(const struct words *compiler, enum function_choice functions);

#endif
