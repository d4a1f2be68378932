/* The wrappers of longjmp and its variants, which leave calls without running their exit hooks. */

/* Fortified headers would turn all of them into __longjmp_chk. */
#undef _FORTIFY_SOURCE
#include "libtrace/record/shadow_stack.h"
#include "libtrace/record/wrap.h"

#include <setjmp.h>

/* Not every C library that has this function declares it. */
_Noreturn void __longjmp_chk(jmp_buf target, int value);

DECLARE_REAL(longjmp)
DECLARE_REAL(_longjmp)
DECLARE_REAL(siglongjmp)
DECLARE_REAL(__longjmp_chk)

/* glibc stores the stack pointer in a jmp_buf scrambled with a word of the thread's control block.
 * On other processors the stack is repaired at the next entry or return instead. */
static void before_jump(const struct __jmp_buf_tag *target)
{
#if defined(__x86_64__)
    uintptr_t scrambled = (uintptr_t)target->__jmpbuf[6], key;

    __asm__("mov %%fs:0x30, %0" : "=r"(key));
    stack_unwind_to((scrambled >> 17 | scrambled << 47) ^ key, true);
#else
    (void)target;
    this_thread.guard = 0;
#endif
}

#define JUMP(name)                                                                                 \
    TPROF_EXPORT void name(jmp_buf target, int value)                                              \
    {                                                                                              \
        before_jump(target);                                                                       \
        REAL(name)(target, value);                                                                 \
        __builtin_unreachable();                                                                   \
    }

JUMP(longjmp)
JUMP(_longjmp)
JUMP(siglongjmp)
JUMP(__longjmp_chk)
