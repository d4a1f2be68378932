/* Libtool defines this, and LLVM has a variable of that name. */
#undef PIC

#include "tools/tracecc/clang/tail_calls.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace
{

bool does_nothing(const Instruction &instruction)
{
    return isa<PHINode>(instruction) || isa<DbgInfoIntrinsic>(instruction) ||
           instruction.isLifetimeStartOrEnd();
}

/* Returns the return to which the block leads without further work, or null. */
ReturnInst *return_after(BasicBlock &block)
{
    auto *branch = dyn_cast<BranchInst>(block.getTerminator());

    if (branch == nullptr || branch->isConditional())
        return dyn_cast<ReturnInst>(block.getTerminator());
    for (Instruction &instruction : *branch->getSuccessor(0))
        if (!does_nothing(instruction))
            return dyn_cast<ReturnInst>(&instruction);
    return nullptr;
}

/* Returns the function that is called, or the table from which its address is read. */
const Value *target_of(const CallInst &call)
{
    const Value *callee = call.getCalledOperand()->stripPointerCastsAndAliases();
    const auto *load = dyn_cast<LoadInst>(callee);

    return load != nullptr ? load->getPointerOperand()->stripInBoundsOffsets() : callee;
}

using jump_map = DenseMap<const Value *, SmallVector<const Value *, 2>>;

/* A table leads to each function that it holds. */
bool leads_to(const jump_map &jumps, const Value *start, const Function &goal)
{
    SmallVector<const Value *, 16> pending = {start};
    DenseSet<const Value *> seen;

    while (!pending.empty() && pending.back() != &goal) {
        const Value *next = pending.pop_back_val();

        if (!seen.insert(next).second)
            continue;
        if (isa<Function>(next))
            append_range(pending, jumps.lookup(next));
        else if (const auto *table = dyn_cast<Constant>(next))
            append_range(pending, table->operand_values());
    }
    return !pending.empty();
}

} // namespace

CallInst *tail_call_of(BasicBlock &block)
{
    ReturnInst *end = return_after(block);
    Instruction *last = block.getTerminator()->getPrevNode();

    while (last != nullptr && does_nothing(*last))
        last = last->getPrevNode();

    auto *call = dyn_cast_or_null<CallInst>(last);

    if (end == nullptr || call == nullptr || !call->isTailCall())
        return nullptr;

    const Value *result = end->getReturnValue();

    if (result != nullptr && end->getParent() != &block)
        result = result->DoPHITranslation(end->getParent(), &block);
    return result == nullptr || result == call ? call : nullptr;
}

call_set tail_calls_in_cycles(Module &module)
{
    SmallVector<const CallInst *, 16> calls;
    jump_map jumps;
    call_set in_cycles;

    for (Function &function : module)
        for (BasicBlock &block : function)
            if (const CallInst *call = tail_call_of(block)) {
                calls.push_back(call);
                jumps[&function].push_back(target_of(*call));
            }
    for (const CallInst *call : calls)
        if (leads_to(jumps, target_of(*call), *call->getFunction()))
            in_cycles.insert(call);
    return in_cycles;
}

void give_own_return(BasicBlock &block)
{
    BasicBlock *shared = block.getSingleSuccessor();

    if (shared == nullptr)
        return;

    Value *result = block.getParent()->getReturnType()->isVoidTy() ? nullptr : tail_call_of(block);
    Instruction *branch = block.getTerminator();
    IRBuilder<> at(branch);

    at.Insert(ReturnInst::Create(block.getContext(), result));
    shared->removePredecessor(&block);
    branch->eraseFromParent();
}
