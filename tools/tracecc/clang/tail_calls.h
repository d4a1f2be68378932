/* A function's exit hook keeps its last call from becoming a jump. A program that loops through
 * such calls would then overflow its stack. So where tail calls form a cycle within the file, the
 * hook goes before the call. Other calls keep their place in the call tree. */
#ifndef TPROF_TRACECC_CLANG_TAIL_CALLS_H
#define TPROF_TRACECC_CLANG_TAIL_CALLS_H
#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Instructions.h>

using call_set = llvm::DenseSet<const llvm::CallInst *>;

/* Returns the call after which the block does nothing but return its result, or null. */
llvm::CallInst *tail_call_of(llvm::BasicBlock &block);

/* Returns the tail calls from which further tail calls may lead back to the caller. */
call_set tail_calls_in_cycles(llvm::Module &module);

/* Makes a block that has a tail call return by itself, if it shares its return with others. */
void give_own_return(llvm::BasicBlock &block);

#endif
