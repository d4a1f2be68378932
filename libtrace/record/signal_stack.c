#include "libtrace/record/signal_stack.h"

#include "common/base/sys.h"
#include "libtrace/record/allocator.h"
#include "libtrace/record/lock.h"
#include "libtrace/record/own_stack.h"
#include "libtrace/record/recorder.h"
#include "libtrace/record/signal_mask.h"

#include <sys/auxv.h>
#include <sys/mman.h>

/* It also serves the program's handlers that ask for an alternate stack where it has set none. */
#define STACK_SIZE (256 * 1024)
#define ROOM_FOR_CALLS 1024
/* For kernels before 5.14, which do not tell: a frame with the registers of AVX-512. */
#define USUAL_FRAME_SIZE 3632
#ifndef AT_MINSIGSTKSZ
#define AT_MINSIGSTKSZ 51
#endif

static TPROF_THREAD_LOCAL char *own;
static char *spare; /* the stacks of threads that have ended */

static char **link_of(char *stack)
{
    return (char **)(stack + STACK_SIZE) - 1;
}

static char *new_stack(void)
{
    size_t guard = getauxval(AT_PAGESZ);
    char *pages = pages_new(guard + STACK_SIZE);

    if (pages == NULL)
        return NULL;
    SYS(mprotect, pages, guard, PROT_NONE);
    return pages + guard;
}

static char *take_spare(void)
{
    if (LOAD(spare) == NULL)
        return NULL;
    recorder_lock();

    char *stack = spare;

    if (stack != NULL)
        STORE(spare, *link_of(stack));
    recorder_unlock();
    return stack;
}

static void install_own(void)
{
    SYS(sigaltstack, (&(stack_t){.ss_sp = own, .ss_size = STACK_SIZE}), NULL);
}

/* Asks for the thread's alternate stack, and gives a disabled one for ours. */
static bool is_own_installed(stack_t *theirs)
{
    *theirs = (stack_t){.ss_flags = SS_DISABLE};
    SYS(sigaltstack, NULL, theirs);
    if (theirs->ss_sp != own)
        return false;
    *theirs = (stack_t){.ss_flags = SS_DISABLE};
    return true;
}

bool signal_stack_open(stack_t *theirs)
{
    own = own ?: take_spare() ?: new_stack();
    if (own != NULL && !is_own_installed(theirs) && (theirs->ss_flags & SS_DISABLE))
        install_own();
    return own != NULL;
}

void signal_stack_close(void)
{
    stack_t theirs;

    if (own == NULL)
        return;
    recorder_lock();
    if (!is_own_installed(&theirs) || SYS(sigaltstack, &theirs, NULL) == 0) {
        *link_of(own) = spare;
        STORE(spare, own);
        own = NULL;
    }
    recorder_unlock();
}

bool signal_stack_has_room(const stack_t *stack)
{
    int saved = errno;
    size_t frame = getauxval(AT_MINSIGSTKSZ) ?: USUAL_FRAME_SIZE;

    errno = saved;
    return stack->ss_size >= frame + ROOM_FOR_CALLS;
}

int signal_stack_change(__typeof__(sigaltstack) *real, const stack_t *stack, stack_t *old)
{
    stack_t before;

    if (own == NULL)
        return real(stack, old);

    bool disables = stack != NULL && stack->ss_flags == SS_DISABLE;
    bool was_own = is_own_installed(&before);
    int result = was_own && disables ? 0 : real(stack, NULL);

    if (result == 0 && disables)
        install_own();
    if (result == 0 && old != NULL)
        *old = before;
    return result;
}

void signal_stack_call(void (*work)(void *), void *argument)
{
    if (own == NULL || (uintptr_t)__builtin_frame_address(0) - (uintptr_t)own < STACK_SIZE)
        work(argument);
    else
        call_on_stack(work, argument, own + STACK_SIZE - OWN_STACK_SIZE);
}

void tprof_call_aside(void (*work)(void *), void *argument)
{
    int saved = errno;
    uint64_t mask = signals_block();

    signal_stack_call(work, argument);
    signals_restore(mask);
    errno = saved;
}
