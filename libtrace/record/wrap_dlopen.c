/* The wrappers of dlopen and dlmopen, which notice a library that is loaded past tprof's other
 * wrappers.
 *
 * dlopen looks for a bare name along the RUNPATH of its caller, which it knows by the return
 * address. So a wrapper must end in a jump, and C cannot promise one. */
#include "libtrace/adapter.h"
#include "libtrace/record/run_notes.h"
#include "libtrace/record/wrap.h"

DECLARE_REAL(dlopen)
DECLARE_REAL(dlmopen)

__attribute__((used)) void *before_dlopen(const char *name, int flags)
{
    if ((flags & RTLD_DEEPBIND) != 0 && name != NULL)
        run_note((struct run_note){PROPERTY_UNSEEN, "", name,
                                   " was loaded with RTLD_DEEPBIND, so the I/O, allocations and "
                                   "threads that it makes by itself are not recorded",
                                   false});
    return (void *)REAL(dlopen);
}

__attribute__((used)) void *before_dlmopen(Lmid_t namespace, const char *name)
{
    if (namespace != LM_ID_BASE && name != NULL)
        run_note((struct run_note){PROPERTY_UNSEEN, "", name,
                                   " was loaded into another namespace by dlmopen, so none of its "
                                   "calls are recorded",
                                   false});
    return (void *)REAL(dlmopen);
}

#if defined(__x86_64__)
#define SAVE_CALL_JUMP(name)                                                                       \
    "endbr64\n"                                                                                    \
    "sub $24, %rsp\n .cfi_adjust_cfa_offset 24\n"                                                  \
    "mov %rdi, (%rsp)\n mov %rsi, 8(%rsp)\n mov %rdx, 16(%rsp)\n"                                  \
    "call before_" name "\n"                                                                       \
    "mov (%rsp), %rdi\n mov 8(%rsp), %rsi\n mov 16(%rsp), %rdx\n"                                  \
    "add $24, %rsp\n .cfi_adjust_cfa_offset -24\n"                                                 \
    "jmp *%rax\n"
#elif defined(__aarch64__)
#define SAVE_CALL_JUMP(name)                                                                       \
    "hint 34\n"                                                                                    \
    "stp x0, x1, [sp, -32]!\n .cfi_adjust_cfa_offset 32\n"                                         \
    "stp x30, x2, [sp, 16]\n .cfi_offset x30, -16\n"                                               \
    "bl before_" name "\n mov x16, x0\n"                                                           \
    "ldp x30, x2, [sp, 16]\n .cfi_restore x30\n"                                                   \
    "ldp x0, x1, [sp], 32\n .cfi_adjust_cfa_offset -32\n"                                          \
    "br x16\n"
#endif

#ifdef SAVE_CALL_JUMP
#define DEFINE_WRAPPER(name)                                                                       \
    __asm__(".pushsection .text\n .p2align 4\n .globl " name "\n .type " name ", %function\n" name \
            ":\n .cfi_startproc\n" SAVE_CALL_JUMP(name) ".cfi_endproc\n .size " name ", . - " name \
                                                        "\n .popsection\n")

DEFINE_WRAPPER("dlopen");
DEFINE_WRAPPER("dlmopen");
#endif
