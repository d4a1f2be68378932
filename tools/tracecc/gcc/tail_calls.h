/* A function's exit hook keeps its last call from becoming a jump. A program that loops through
 * such calls would then overflow its stack. So where tail calls form a cycle within the file, this
 * pass puts the hook before the call. Other calls keep their place in the call tree. */
#ifndef TPROF_TRACECC_GCC_TAIL_CALLS_H
#define TPROF_TRACECC_GCC_TAIL_CALLS_H
#include "tools/tracecc/gcc/gcc.h"

/* The pass must run once all functions have been through the early passes. */
opt_pass *new_tail_call_pass();

#endif
