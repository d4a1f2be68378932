#include "libtrace/record/own_stack.h"

#include "libtrace/record/lock.h"
#include "libtrace/record/recorder.h"

#if defined(__x86_64__)
#define SWITCH_AND_CALL                                                                            \
    "push %rbp\n .cfi_adjust_cfa_offset 8\n .cfi_offset %rbp, -16\n"                               \
    "mov %rsp, %rbp\n .cfi_def_cfa_register %rbp\n"                                                \
    "mov %rdx, %rsp\n call *%rsi\n"                                                                \
    "leave\n .cfi_def_cfa %rsp, 8\n ret\n"
#elif defined(__aarch64__)
#define SWITCH_AND_CALL                                                                            \
    "stp x29, x30, [sp, -16]!\n .cfi_adjust_cfa_offset 16\n"                                       \
    ".cfi_offset x29, -16\n .cfi_offset x30, -8\n"                                                 \
    "mov x29, sp\n .cfi_def_cfa_register x29\n"                                                    \
    "mov sp, x2\n blr x1\n mov sp, x29\n"                                                          \
    "ldp x29, x30, [sp], 16\n .cfi_def_cfa sp, 0\n .cfi_restore x29\n .cfi_restore x30\n ret\n"
#endif

#ifdef SWITCH_AND_CALL
HIDDEN void switch_and_call(void *argument, void (*work)(void *), void *top);
__asm__(".pushsection .text\n .p2align 4\n .type switch_and_call, %function\n"
        "switch_and_call:\n .cfi_startproc\n" SWITCH_AND_CALL ".cfi_endproc\n"
        ".size switch_and_call, . - switch_and_call\n .popsection\n");
#else
#define switch_and_call(argument, work, top) ((void)(top), (work)(argument))
#endif

void call_on_stack(void (*work)(void *), void *argument, void *stack)
{
    /* valgrind would warn of the switch. */
    if (recorder.is_under_valgrind)
        work(argument);
    else
        switch_and_call(argument, work, (char *)stack + OWN_STACK_SIZE);
}

void call_locked(void (*work)(void *), void *argument)
{
    static _Alignas(16) char stack[OWN_STACK_SIZE];
    static TPROF_THREAD_LOCAL bool is_on_it;

    recorder_lock();
    if (is_on_it) {
        work(argument);
    } else {
        is_on_it = true;
        call_on_stack(work, argument, stack);
        is_on_it = false;
    }
    recorder_unlock();
}
