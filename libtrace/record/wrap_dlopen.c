/* The wrapper of dlopen, which notices a library that is loaded past tprof's other wrappers.
 *
 * dlopen looks for a bare name along the RUNPATH of its caller, which it knows by the return
 * address. So the wrapper must end in a jump, and C cannot promise one. */
#include "libtrace/adapter.h"
#include "libtrace/record/run_notes.h"
#include "libtrace/record/wrap.h"

DECLARE_REAL(dlopen)

__attribute__((used)) void *before_dlopen(const char *name, int flags)
{
    if ((flags & RTLD_DEEPBIND) != 0 && name != NULL)
        run_note((struct run_note){PROPERTY_UNSEEN, "", name,
                                   " was loaded with RTLD_DEEPBIND, so the I/O, allocations and "
                                   "threads that it makes by itself are not recorded",
                                   false});
    return (void *)REAL(dlopen);
}

#if defined(__x86_64__)
#define SAVE_CALL_JUMP                                                                             \
    "endbr64\n"                                                                                    \
    "sub $24, %rsp\n .cfi_adjust_cfa_offset 24\n"                                                  \
    "mov %rdi, (%rsp)\n mov %rsi, 8(%rsp)\n"                                                       \
    "call before_dlopen\n"                                                                         \
    "mov (%rsp), %rdi\n mov 8(%rsp), %rsi\n"                                                       \
    "add $24, %rsp\n .cfi_adjust_cfa_offset -24\n"                                                 \
    "jmp *%rax\n"
#elif defined(__aarch64__)
#define SAVE_CALL_JUMP                                                                             \
    "hint 34\n"                                                                                    \
    "stp x0, x1, [sp, -32]!\n .cfi_adjust_cfa_offset 32\n"                                         \
    "str x30, [sp, 16]\n .cfi_offset x30, -16\n"                                                   \
    "bl before_dlopen\n mov x16, x0\n"                                                             \
    "ldr x30, [sp, 16]\n .cfi_restore x30\n"                                                       \
    "ldp x0, x1, [sp], 32\n .cfi_adjust_cfa_offset -32\n"                                          \
    "br x16\n"
#endif

#ifdef SAVE_CALL_JUMP
__asm__(".pushsection .text\n .p2align 4\n .globl dlopen\n .type dlopen, %function\n"
        "dlopen:\n .cfi_startproc\n" SAVE_CALL_JUMP ".cfi_endproc\n"
        ".size dlopen, . - dlopen\n .popsection\n");
#endif
