/* A Clang plugin, used with -finstrument-functions-after-inlining. That option marks the functions
 * that get hooks at the end of the optimiser. Just before then, the plugin takes the marks off the
 * C++ library, and gives the program's own functions hooks that cost little once turned off. */

/* Libtool defines this, and LLVM has a variable of that name. */
#undef PIC

#include "tools/tracecc/clang/relay.h"
#include "tools/tracecc/clang/tail_calls.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

using namespace llvm;

namespace
{

const char ENTRY_MARK[] = "instrument-function-entry-inlined";
const char EXIT_MARK[] = "instrument-function-exit-inlined";
/* As in the GCC plugin, straight code of more instructions is not trivial. */
const unsigned LONG_BODY = 100;

/* The optimiser knows no headers, so this goes by the outermost namespace of the mangled name. */
bool is_of_cxx_library(const Function &function)
{
    StringRef name = function.getName();

    if (!name.consume_front("_Z"))
        return false;
    /* The marks of a local or nested name, and a method's qualifiers. */
    name = name.ltrim("ZNrVKRO");
    for (const char *start : {"St", "Sa", "Sb", "Sd", "Si", "So", "Ss", "9__gnu_cxx"})
        if (name.consume_front(start))
            return true;
    return false;
}

/* A library function that std::function or std::thread calls through a pointer holds the program's
 * own code, inlined into it. */
bool may_hold_program_code(const Function &function)
{
    return !function.hasOptNone() && function.hasAddressTaken();
}

bool is_trivial(const Function &function)
{
    SmallVector<std::pair<const BasicBlock *, const BasicBlock *>, 4> back_edges;
    unsigned size = 0;

    for (const Instruction &instruction : instructions(function)) {
        if (isa<CallBase>(instruction) && !isa<IntrinsicInst>(instruction))
            return false;
        size += !isa<DbgInfoIntrinsic>(instruction);
    }
    FindFunctionBackedges(function, back_edges);
    return size <= LONG_BODY && back_edges.empty();
}

/* Under -flto, which sets this flag, the linker may inline a function with its hooks. */
bool may_yet_be_inlined(const Function &function)
{
    return function.getParent()->getModuleFlag("EnableSplitLTOUnit") != nullptr &&
           !function.hasFnAttribute(Attribute::NoInline) && function.getName() != "main";
}

/* A device has no recorder, and a body that is here only to be inlined may have no address. A naked
 * function has no frame, and Clang does not keep preserve_all's promise across a call. */
bool can_have_hooks(const Function &function, const Triple &target)
{
    return !target.isNVPTX() && !target.isAMDGPU() && !function.hasAvailableExternallyLinkage() &&
           !function.hasFnAttribute(Attribute::Naked) &&
           function.getCallingConv() != CallingConv::PreserveAll;
}

bool is_worth_hooks(const Function &function)
{
    /* As under GCC, the body of an OpenMP construct is shown as that construct. */
    if (function.getName().contains(".omp_outlined"))
        return false;
    if (is_of_cxx_library(function) && !may_hold_program_code(function))
        return false;
    return !may_yet_be_inlined(function) ||
           !(is_trivial(function) || function.hasFnAttribute(Attribute::AlwaysInline));
}

/* Unoptimised code has nothing to gain, and a split stack has no room for the relay's frame. */
bool suits_relays(const Function &function, const Triple &target)
{
    return target.getArch() == Triple::x86_64 && target.isOSLinux() && !target.isX32() &&
           !function.hasOptNone() && !function.hasFnAttribute("split-stack");
}

void remove_marks(Function &function)
{
    /* With -pg the same mark asks for mcount instead. */
    if (function.getFnAttribute(ENTRY_MARK).getValueAsString() == "__cyg_profile_func_enter")
        function.removeFnAttr(ENTRY_MARK);
    function.removeFnAttr(EXIT_MARK);
}

void choose(Function &function, const Triple &target, const call_set &endless)
{
    if (!can_have_hooks(function, target) || !is_worth_hooks(function)) {
        remove_marks(function);
        return;
    }
    /* An exception calls no exit hook. The recorder finds the calls that it has left by their stack
     * pointers, so a function that may throw needs a frame of its own. */
    if (may_yet_be_inlined(function) && !function.doesNotThrow())
        function.addFnAttr(Attribute::NoInline);
    if (suits_relays(function, target)) {
        add_relayed_hooks(function, endless);
        remove_marks(function);
    }
}

struct choose_hooks : PassInfoMixin<choose_hooks> {
    static PreservedAnalyses run(Module &module, ModuleAnalysisManager &)
    {
        Triple target(module.getTargetTriple());
        call_set endless = tail_calls_in_cycles(module);

        for (Function &function : module)
            if (!function.isDeclaration() && function.hasFnAttribute(EXIT_MARK))
                choose(function, target, endless);
        return PreservedAnalyses::none();
    }

    /* The pass also runs without optimisation. */
    static bool isRequired()
    {
        return true;
    }
};

void register_pass(PassBuilder &builder)
{
    builder.registerOptimizerLastEPCallback(
        [](ModulePassManager &passes, auto...) { passes.addPass(choose_hooks()); });
}

} // namespace

extern "C" __attribute__((visibility("default"))) PassPluginLibraryInfo llvmGetPassPluginInfo()
{
    return {LLVM_PLUGIN_API_VERSION, "tprof", "1", register_pass};
}
