#include "tools/tracecc/clang/relay.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace
{

/* The linker picks any one relay of a name, so another way of calling them needs other names. */
struct relay {
    const char *name, *hook;
};

const relay ENTRY = {"__tprof_enter", "__cyg_profile_func_enter"};
const relay EXIT = {"__tprof_exit", "__cyg_profile_func_exit"};

Type *address_type(LLVMContext &context)
{
#if LLVM_VERSION_MAJOR >= 15
    return PointerType::getUnqual(context);
#else
    return Type::getInt8PtrTy(context);
#endif
}

/* Returns the module's relay, and creates it on first use. The relay's argument, the function's
 * address, is passed in the static chain's register, which is otherwise unused. */
Function *relay_in(Module &module, const relay &relay)
{
    if (Function *known = module.getFunction(relay.name))
        return known;

    LLVMContext &context = module.getContext();
    Type *address = address_type(context), *nothing = Type::getVoidTy(context);
    Function *made = Function::Create(FunctionType::get(nothing, {address}, false),
                                      GlobalValue::LinkOnceODRLinkage, relay.name, module);
    IRBuilder<> body(BasicBlock::Create(context, "", made));
    Value *slot = body.CreateIntrinsic(Intrinsic::addressofreturnaddress, {address}, {});
    Value *stack_pointer = body.CreateConstGEP1_32(body.getInt8Ty(), slot, sizeof(uint64_t));

    body.CreateCall(module.getOrInsertFunction(relay.hook, nothing, address, address),
                    {made->getArg(0), stack_pointer});
    body.CreateRetVoid();
    made->setVisibility(GlobalValue::HiddenVisibility);
    made->setComdat(module.getOrInsertComdat(relay.name));
    made->setCallingConv(CallingConv::PreserveMost);
    made->addParamAttr(0, Attribute::Nest);
    made->addFnAttr(Attribute::NoInline);
    return made;
}

Value *address_of(Function &function, IRBuilder<> &at)
{
    Module &module = *function.getParent();
    Constant *address = ConstantExpr::getPointerCast(&function, address_type(at.getContext()));

    if (module.getCodeModel() != CodeModel::Medium)
        return address;

    /* In the medium code model Clang 14 would put the address into the code, which a PIE would then
     * have to relocate. So it is loaded from a variable. */
    auto *holder =
        new GlobalVariable(module, address->getType(), true, GlobalValue::PrivateLinkage, address);

    return at.CreateLoad(address->getType(), holder, true);
}

void call_relay(IRBuilder<> &at, const relay &relay)
{
    Function &function = *at.GetInsertBlock()->getParent();
    CallInst *call =
        at.CreateCall(relay_in(*function.getParent(), relay), {address_of(function, at)});

    call->setCallingConv(CallingConv::PreserveMost);
    call->addParamAttr(0, Attribute::Nest);
    call->setDoesNotThrow();
    /* The recorder finds the call by its return address, and turns it off for this one function. */
    call->setTailCallKind(CallInst::TCK_NoTail);
    call->addFnAttr(Attribute::NoMerge);
}

} // namespace

void add_relayed_hooks(Function &function, const call_set &endless)
{
    IRBuilder<> at(&*function.getEntryBlock().getFirstInsertionPt());

    /* A call with no source line counts as part of the prologue, so a debugger stops after it. */
    at.SetCurrentDebugLocation({});
    call_relay(at, ENTRY);
    for (BasicBlock &block : function)
        if (endless.count(tail_call_of(block)) > 0)
            give_own_return(block);
    for (BasicBlock &block : function) {
        if (!isa<ReturnInst>(block.getTerminator()))
            continue;

        /* These calls must become jumps, so nothing may come between them and the return. */
        CallInst *tail_call = tail_call_of(block);

        if (endless.count(tail_call) == 0)
            tail_call = block.getTerminatingMustTailCall();
        at.SetInsertPoint(tail_call != nullptr ? tail_call : block.getTerminator());
        call_relay(at, EXIT);
    }
}
