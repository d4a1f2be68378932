/* Whether the function that GCC is compiling does enough to be worth recording. */
#ifndef TPROF_TRACECC_GCC_TRIVIAL_H
#define TPROF_TRACECC_GCC_TRIVIAL_H
#include "tools/tracecc/gcc/gcc.h"

#pragma GCC visibility push(hidden)

/* Whether it is long or calls something that may work. Only the paths that return count, so a
 * failed assertion or a clean-up does not. */
bool statements_work(function *fun);
/* Whether it has a loop that may be long. */
bool loops_work(function *fun);
/* From now on, calling `decl` is no work. */
void note_trivial(tree decl);

bool calls_builtin(const gimple *statement, built_in_function which);
/* False for the hooks of an inlined callee. */
bool is_own_hook(const gimple *statement);

#pragma GCC visibility pop
#endif
