/* Stacks that are hard to follow, and runs that are cut short. */
#include "spin.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#define PAGE 4096

void bare(void);

static KEPT void work(void)
{
    SPIN_FOR(0.1);
}

static KEPT void recurse(int depth)
{
    if (depth > 0)
        recurse(depth - 1);
    else
        work();
    NO_TAIL_CALL;
}

static KEPT void shallow(void)
{
    recurse(100);
    NO_TAIL_CALL;
}

static KEPT void deep(void)
{
    recurse(5000);
    NO_TAIL_CALL;
}

static KEPT void handler(int number)
{
    (void)number;
    work(); /* NOLINT(bugprone-signal-handler) */
    NO_TAIL_CALL;
}

static KEPT void interrupted(void)
{
    signal(SIGUSR1, handler);
    raise(SIGUSR1);
    NO_TAIL_CALL;
}

static KEPT void coroutine(void)
{
    work();
    NO_TAIL_CALL;
}

/* This stack has room for the kernel's signal frame and little more, and lies above a page that
 * faults. */
static void on_small_stack(void)
{
    size_t size = (size_t)sysconf(_SC_MINSIGSTKSZ) + 1024;
    char *memory =
        mmap(NULL, PAGE + size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ucontext_t outside, inside;

    mprotect(memory, PAGE, PROT_NONE);
    getcontext(&inside);
    inside.uc_stack = (stack_t){.ss_sp = memory + PAGE, .ss_size = size};
    inside.uc_link = &outside;
    makecontext(&inside, coroutine, 0);
    swapcontext(&outside, &inside);
}

/* This function's unwind table leads to an address that is not mapped. */
static KEPT void misleading(void)
{
    __asm__ volatile(".cfi_remember_state; .cfi_def_cfa_offset 0x7ffffff0");
    SPIN(100000000);
    __asm__ volatile(".cfi_restore_state");
}

int main(int argc, char **argv)
{
    (void)argv;
    if (argc > 1) {
        work();
        work();
        raise(SIGKILL);
    }
    shallow();
    deep();
    interrupted();
    on_small_stack();
    misleading();
    bare();
    puts("done");
    return 0;
}
