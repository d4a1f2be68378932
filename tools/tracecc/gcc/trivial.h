/* Deciding whether the function that GCC is compiling is trivial: it does too little work to be
 * worth recording. */
#ifndef TPROF_TRACECC_GCC_TRIVIAL_H
#define TPROF_TRACECC_GCC_TRIVIAL_H
#include "tools/tracecc/gcc/gcc.h"

#pragma GCC visibility push(hidden)

/* Whether the function is long, or calls something that may do real work. Only the paths that
 * return count, so a failed assertion or an exception's clean-up does not. */
bool is_long_or_calls_work(function *fun);
/* Whether the function has a loop that may be long. */
bool may_loop_long(function *fun);
/* Notes that `decl` is trivial, so that a call of it no longer counts as work. */
void note_trivial(tree decl);

bool calls_builtin(const gimple *statement, built_in_function which);
/* Whether the statement calls a hook for the present function, and not for an inlined callee. */
bool is_own_hook(const gimple *statement);

#pragma GCC visibility pop
#endif
