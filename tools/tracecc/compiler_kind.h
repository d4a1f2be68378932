/* Which compiler a command runs. A plugin may only be given to the one that it was built for. */
#ifndef TPROF_TRACECC_COMPILER_KIND_H
#define TPROF_TRACECC_COMPILER_KIND_H
#include "tools/tracecc/words.h"

enum family {
    FAMILY_OTHER,
    FAMILY_CLANG,
    FAMILY_CLANG_OF_PLUGIN,
    FAMILY_GCC,
    FAMILY_GCC_OF_PLUGIN
};

/* May run the compiler to ask it. */
enum family family_of(const struct words *compiler);

#endif
