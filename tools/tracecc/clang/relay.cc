#include "tools/tracecc/clang/relay.h"

#include "libtrace/record/relay.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace
{

/* A relay gets the function's address in r11. It keeps these integer registers, and the low 128
 * bits of the first so many vector registers. The linker picks any one relay of a name, so a
 * change here needs a new name. */
struct relay {
    const char *name, *hook;
    std::vector<StringRef> integers;
    unsigned vectors;
};

const relay ENTRY = {
    "__tprof_enter", "__cyg_profile_func_enter", {"rdi", "rsi", "rdx", "rcx", "r8", "r9"}, 8};
const relay EXIT = {"__tprof_exit", "__cyg_profile_func_exit", {"rax", "rdx"}, 1};

/* A multiple of 16 that holds either set. */
constexpr unsigned SAVED_BYTES = 6 * 8 + 8 * 16;
static_assert(SAVED_BYTES + 32 <= RELAY_MAX_FRAME, "the recorder must recognise a relay");

bool has_feature(const Function &function, StringRef feature)
{
    return function.getFnAttribute("target-features").getValueAsString().contains(feature);
}

/* The stack is aligned anew, since the call may come before the function's prologue. */
std::string relay_code(const relay &relay, bool uses_avx)
{
    std::string saving, restoring;
    unsigned offset = 0;

    for (unsigned i = 0; i < relay.vectors; i++, offset += 16) {
        saving += formatv("movaps %xmm{0}, {1}(%rsp)\n", i, offset);
        restoring += formatv("movaps {1}(%rsp), %xmm{0}\n", i, offset);
    }
    for (StringRef name : relay.integers) {
        saving += formatv("movq %{0}, {1}(%rsp)\n", name, offset);
        restoring += formatv("movq {1}(%rsp), %{0}\n", name, offset);
        offset += 8;
    }
    /* Without vzeroupper, Intel's processors would be slow to run the hook's SSE code. */
    return formatv("pushq %rbp\n"
                   ".cfi_def_cfa_offset 16\n"
                   ".cfi_offset %rbp, -16\n"
                   "movq %rsp, %rbp\n"
                   ".cfi_def_cfa_register %rbp\n"
                   "subq $${0}, %rsp\n"
                   "andq $$-16, %rsp\n"
                   "{1}{2}"
                   "movq %r11, %rdi\n"
                   "leaq 16(%rbp), %rsi\n"
                   "callq *{3}@GOTPCREL(%rip)\n"
                   "{4}"
                   "leave\n"
                   ".cfi_def_cfa %rsp, 8\n"
                   ".cfi_restore %rbp\n"
                   "retq",
                   SAVED_BYTES, uses_avx ? "vzeroupper\n" : "", saving, relay.hook, restoring);
}

Function *relay_for(Function &caller, const relay &relay)
{
    Module &module = *caller.getParent();
    bool uses_avx = has_feature(caller, "+avx");
    std::string name = std::string(relay.name) + (uses_avx ? "_avx" : "");

    if (Function *known = module.getFunction(name))
        return known;

    FunctionType *type = FunctionType::get(Type::getVoidTy(module.getContext()), false);
    Function *made = Function::Create(type, GlobalValue::LinkOnceODRLinkage, name, module);
    IRBuilder<> body(BasicBlock::Create(module.getContext(), "", made));

    made->setVisibility(GlobalValue::HiddenVisibility);
    made->setComdat(module.getOrInsertComdat(name));
    made->addFnAttr(Attribute::Naked);
    made->addFnAttr(Attribute::NoInline);
    /* Code that may throw always gets an unwind table, which its .cfi lines need. */
    body.CreateCall(InlineAsm::get(type, relay_code(relay, uses_avx), "", true, false,
                                   InlineAsm::AD_ATT, true));
    body.CreateUnreachable();
    return made;
}

/* All that a call may change, but for what the relay keeps. A vector register counts as kept only
 * if it is an operand, or the compiler would rely on its upper part. */
std::string clobbers(const relay &relay, unsigned vector_operands)
{
    std::string list = "~{memory},~{flags},~{dirflag},~{fpsr},~{st}";

    for (StringRef name : {"rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10"})
        if (!is_contained(relay.integers, name))
            list += formatv(",~{{{0}}", name);
    for (unsigned i = vector_operands; i < 32; i++)
        list += formatv(",~{{xmm{0}}", i);
    for (unsigned i = 0; i < 8; i++)
        list += formatv(",~{{k{0}}", i);
    for (unsigned i = 1; i < 8; i++)
        list += formatv(",~{{st({0})}", i);
    return list;
}

/* `numbers` pass through the relay in xmm0 and up, and come back as the results from 1 on. */
CallInst *call_relay(IRBuilder<> &at, const relay &relay, ArrayRef<Value *> numbers)
{
    Function &function = *at.GetInsertBlock()->getParent();
    std::vector<Value *> operands = numbers;
    std::vector<Type *> results = {at.getInt64Ty()}, parameters;
    std::string outputs = "={r11},", inputs;

    for (size_t i = 0; i < numbers.size(); i++) {
        results.push_back(numbers[i]->getType());
        outputs += formatv("={{xmm{0}},", i);
        inputs += formatv("{{xmm{0}},", i);
    }
    operands.insert(operands.end(), {&function, relay_for(function, relay)});
    parameters.reserve(operands.size());
    for (const Value *operand : operands)
        parameters.push_back(operand->getType());

    Type *result = numbers.empty() ? results[0] : StructType::get(at.getContext(), results);
    size_t first_symbol = results.size() + numbers.size();
    /* This load suits every code model, and the linker makes it a lea where it can. */
    std::string code = formatv("movq ${{{0}:c}@GOTPCREL(%rip), %r11\ncall ${{{1}:P}", first_symbol,
                               first_symbol + 1);
    /* Asking for an aligned stack keeps the function's data out of the red zone. */
    CallInst *call = at.CreateCall(
        InlineAsm::get(FunctionType::get(result, parameters, false), code,
                       outputs + inputs + "X,X," + clobbers(relay, numbers.size()), true, true),
        operands);

    call->setDoesNotThrow();
    /* The recorder turns the call off for this one function. */
    call->addFnAttr(Attribute::NoMerge);
    return call;
}

bool travels_in_xmm(const Value *value, const Function &function)
{
    return (value->getType()->isDoubleTy() || value->getType()->isFloatTy()) &&
           has_feature(function, "+sse2");
}

void hook_entry(Function &function)
{
    IRBuilder<> at(&*function.getEntryBlock().getFirstInsertionPt());
    std::vector<Value *> numbers;

    /* With no line the call is part of the prologue, after which a debugger stops. */
    at.SetCurrentDebugLocation({});
    for (Argument &argument : function.args())
        if (travels_in_xmm(&argument, function) && numbers.size() < ENTRY.vectors)
            numbers.push_back(&argument);

    CallInst *call = call_relay(at, ENTRY, numbers);

    for (unsigned i = 0; i < numbers.size(); i++) {
        numbers[i]->replaceAllUsesWith(at.CreateExtractValue(call, 1 + i));
        call->setArgOperand(i, numbers[i]);
    }
}

void hook_exit(ReturnInst *exit)
{
    /* Nothing may come between such a call and its return. */
    CallInst *tail_call = exit->getParent()->getTerminatingMustTailCall();
    IRBuilder<> at(tail_call != nullptr ? static_cast<Instruction *>(tail_call) : exit);
    Value *result = exit->getReturnValue();

    if (tail_call == nullptr && result != nullptr && travels_in_xmm(result, *exit->getFunction()))
        exit->setOperand(0, at.CreateExtractValue(call_relay(at, EXIT, result), 1));
    else
        call_relay(at, EXIT, {});
}

} // namespace

void add_relayed_hooks(Function &function)
{
    hook_entry(function);
    for (BasicBlock &block : function)
        if (auto *exit = dyn_cast<ReturnInst>(block.getTerminator()))
            hook_exit(exit);
}
