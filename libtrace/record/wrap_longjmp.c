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

/* Returns the stack pointer that a jump will restore, or 0 if that is unknown. glibc stores it
 * scrambled with a secret word. */
#if defined(__x86_64__)
static uintptr_t stack_pointer_of(const struct __jmp_buf_tag *target)
{
    uintptr_t scrambled = (uintptr_t)target->__jmpbuf[6], key;

    __asm__("mov %%fs:0x30, %0" : "=r"(key));
    return (scrambled >> 17 | scrambled << 47) ^ key;
}
#elif defined(__aarch64__)
#define SAVED_ADDRESS 11
#define SAVED_STACK_POINTER 13
#define MAX_OWN_CODE 1024

/* The word is private here, but a buffer of our own gives it away. It must also turn that buffer's
 * return address into one in this function, or else glibc scrambles in another way. */
NEVER_INLINE uintptr_t stack_pointer_of(const struct __jmp_buf_tag *target)
{
    uintptr_t stack_pointer;
    jmp_buf own;

    (void)_setjmp(own);
    __asm__ volatile("mov %0, sp" : "=r"(stack_pointer));

    uintptr_t key = own->__jmpbuf[SAVED_STACK_POINTER] ^ stack_pointer;

    if ((own->__jmpbuf[SAVED_ADDRESS] ^ key) - (uintptr_t)stack_pointer_of > MAX_OWN_CODE)
        return 0;
    return target->__jmpbuf[SAVED_STACK_POINTER] ^ key;
}
#else
#define stack_pointer_of(target) ((void)(target), (uintptr_t)0)
#endif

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

/* A jump out of a handler would keep its shield (handler_masks.h) for good. The shield is dropped
 * on another stack, since a sample may be waiting. */
static void before_jump(const struct __jmp_buf_tag *target, int value)
{
    uintptr_t stack_pointer = stack_pointer_of(target);

    /* The shadow stack is then repaired at the next entry or return instead. */
    if (stack_pointer == 0) {
        this_thread.guard = 0;
        return;
    }
    stack_unwind_to(stack_pointer, true);
    if (handler_masks_are_shielded() && signal_stack_is_left_for(stack_pointer))
        signal_stack_leave(finish_jump, &(struct jump){target, value, signals_block()});
}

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
