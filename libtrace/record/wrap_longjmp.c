/* The wrappers of longjmp and its variants, which leave calls without running their exit hooks,
 * and handlers without restoring the mask. */

/* Fortified headers would turn all of them into __longjmp_chk. */
#undef _FORTIFY_SOURCE
#include "common/base/sys.h"
#include "libtrace/record/handler_masks.h"
#include "libtrace/record/shadow_stack.h"
#include "libtrace/record/signal_mask.h"
#include "libtrace/record/signal_stack.h"
#include "libtrace/record/wrap.h"

#include <setjmp.h>

/* Not every C library that has this function declares it. */
_Noreturn void __longjmp_chk(jmp_buf target, int value);

DECLARE_REAL(longjmp)
DECLARE_REAL(_longjmp)
DECLARE_REAL(siglongjmp)
DECLARE_REAL(__longjmp_chk)

#if defined(__x86_64__)
struct jump {
    const struct __jmp_buf_tag *target;
    int value;
    uint64_t mask;
};

/* Once signals are unblocked, one may overwrite the stack that the handler was on. */
static void finish_jump(void *argument)
{
    struct jump jump = *(const struct jump *)argument;
    struct __jmp_buf_tag target = *jump.target;

    signals_restore(jump.mask & ~SIGNAL_BIT(TPROF_BORROWED_SIGNAL));
    REAL(siglongjmp)(&target, jump.value);
}

/* glibc stores the stack pointer in a jmp_buf scrambled with a word of the thread's control block.
 * A jump out of a handler would keep its shield (handler_masks.h) for good. The shield is dropped
 * on another stack, since a sample may be waiting. */
static void before_jump(const struct __jmp_buf_tag *target, int value)
{
    uintptr_t scrambled = (uintptr_t)target->__jmpbuf[6], key;

    __asm__("mov %%fs:0x30, %0" : "=r"(key));

    uintptr_t stack_pointer = (scrambled >> 17 | scrambled << 47) ^ key;

    stack_unwind_to(stack_pointer, true);
    if (handler_masks_are_shielded() && signal_stack_is_left_for(stack_pointer))
        signal_stack_leave(finish_jump, &(struct jump){target, value, signals_block()});
}
#else
/* On other processors the stack is repaired at the next entry or return instead. */
static void before_jump(const struct __jmp_buf_tag *target, int value)
{
    (void)target;
    (void)value;
    this_thread.guard = 0;
}
#endif

#define JUMP(name)                                                                                 \
    TPROF_EXPORT void name(jmp_buf target, int value)                                              \
    {                                                                                              \
        before_jump(target, value);                                                                \
        REAL(name)(target, value);                                                                 \
        __builtin_unreachable();                                                                   \
    }

JUMP(longjmp)
JUMP(_longjmp)
JUMP(siglongjmp)
JUMP(__longjmp_chk)
