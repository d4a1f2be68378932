/* Hooks that leave a function's integer registers alone.
 *
 * Around an ordinary call the compiler moves arguments and results to safety, and that cost stays
 * when the recorder turns the call off. Here the function calls a relay instead, a few instructions
 * in the same object file that save those registers and call the ordinary hook. So the object needs
 * no symbol of tprof's. common/format/relay.h has what the recorder relies on. */
#ifndef TPROF_TRACECC_CLANG_RELAY_H
#define TPROF_TRACECC_CLANG_RELAY_H
#include "tools/tracecc/clang/tail_calls.h"

#include <llvm/IR/Function.h>

/* Adds calls of the relays at the function's entry and at its returns, or before those of its tail
 * calls that are in `endless`. For x86-64 only. */
void add_relayed_hooks(llvm::Function &function, const call_set &endless);

#endif
