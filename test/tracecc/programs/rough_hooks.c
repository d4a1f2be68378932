/* Hooks that overwrite every register that a call may change, and that need an aligned stack and
 * unwind tables. At the end they print how often they were called. */
#include <execinfo.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static int entries, exits;

static void be_rough(void)
{
    void *frames[32];

    /* The stack has at least this function, the hook, main, and the C library's two start
     * functions. */
    if ((uintptr_t)__builtin_frame_address(0) % 16 != 0 || backtrace(frames, 32) < 5)
        abort();
#ifdef __x86_64__
    __asm__ volatile(".irp name, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11\n"
                     "movq $-1, %\\name\n"
                     ".endr\n"
#ifdef __AVX__
                     "vzeroall\n"
#endif
                     ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"
                     "pcmpeqd %xmm\\n, %xmm\\n\n"
                     ".endr\n"
                     "fninit");
#endif
}

void __cyg_profile_func_enter(void *function, void *caller)
{
    (void)function;
    (void)caller;
    entries++;
    be_rough();
}

void __cyg_profile_func_exit(void *function, void *caller)
{
    (void)function;
    (void)caller;
    exits++;
    be_rough();
}

__attribute__((destructor)) static void print_counts(void)
{
    fprintf(stderr, "%d entries, %d exits\n", entries, exits);
}
