/* Which compiler a command runs. A plugin may only be given to the one that it was built for. */
#ifndef TPROF_TRACECC_COMPILER_KIND_H
#define TPROF_TRACECC_COMPILER_KIND_H
#include "tools/tracecc/words.h"

enum compiler_kind {
    COMPILER_OTHER,
    COMPILER_CLANG,
    COMPILER_CLANG_OF_PLUGIN, /* the Clang that tprof's plugin was built for */
    COMPILER_GCC,
    COMPILER_GCC_OF_PLUGIN /* the same for GCC */
};

/* May run the compiler to ask it. */
enum compiler_kind compiler_kind_of(const struct words *compiler);

#endif
