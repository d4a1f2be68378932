#include "libtrace/record/signal_stack.h"

#include "common/base/bounds.h"
#include "common/base/sys.h"
#include "libtrace/record/lock.h"
#include "libtrace/record/own_stack.h"
#include "libtrace/record/recorder.h"
#include "libtrace/record/signal_mask.h"

#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>

/* It also serves the program's handlers that ask for an alternate stack where it has set none. So
 * it is as large as a thread's usual stack, of which only the touched pages take memory. */
#define FULL_SIZE (UINT64_C(8) << 20)
#define LEAST_SIZE (UINT64_C(256) << 10)
/* Under a limit on the address space, the larger stacks together take only this part of it. */
#define PART_OF_LIMIT 128
#define ROOM_FOR_CALLS 1024
/* For kernels before 5.14, which do not tell: a frame with the registers of AVX-512. */
#define USUAL_FRAME_SIZE 3632
#ifndef AT_MINSIGSTKSZ
#define AT_MINSIGSTKSZ 51
#endif

/* This lies right above the stack that it describes. */
struct __attribute__((aligned(16))) stack_head {
    char *bottom;
    struct stack_head *next_spare;
};

static TPROF_THREAD_LOCAL struct stack_head *own;
static TPROF_THREAD_LOCAL stack_t latest_of_program;
static struct stack_head *spare; /* the stacks of threads that have ended */

static uint64_t limit_of(int resource)
{
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};

    SYS(prlimit64, 0, resource, NULL, &limit);
    return limit.rlim_cur;
}

static size_t next_size(void)
{
    static uint64_t asked;
    uint64_t room = least_of(limit_of(RLIMIT_AS), limit_of(RLIMIT_DATA)) / PART_OF_LIMIT;
    uint64_t left = room - least_of(room, __atomic_fetch_add(&asked, FULL_SIZE, __ATOMIC_RELAXED));

    return most_of(least_of(left, FULL_SIZE) / LEAST_SIZE, 1) * LEAST_SIZE;
}

static struct stack_head *new_stack(size_t size)
{
    size_t guard = getauxval(AT_PAGESZ);
    long pages = sys_map(-1, guard + size, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK);

    if (pages < 0)
        return NULL;
    SYS(madvise, pages, guard + size, MADV_NOHUGEPAGE);
    SYS(mprotect, pages, guard, PROT_NONE);

    char *bottom = (char *)pages + guard;
    struct stack_head *head = (struct stack_head *)(bottom + size) - 1;

    head->bottom = bottom;
    return head;
}

static struct stack_head *take_spare(void)
{
    if (LOAD(spare) == NULL)
        return NULL;
    recorder_lock();

    struct stack_head *stack = spare;

    if (stack != NULL)
        STORE(spare, stack->next_spare);
    recorder_unlock();
    return stack;
}

static stack_t own_range(void)
{
    return (stack_t){.ss_sp = own->bottom, .ss_size = (size_t)((char *)own - own->bottom)};
}

static bool holds(stack_t stack, uintptr_t address)
{
    return address - (uintptr_t)stack.ss_sp < stack.ss_size;
}

static bool is_running_on(stack_t stack)
{
    return holds(stack, (uintptr_t)__builtin_frame_address(0));
}

static void install_own(void)
{
    stack_t stack = own_range();

    SYS(sigaltstack, &stack, NULL);
}

/* Asks for the thread's alternate stack, and gives a disabled one for ours. */
static bool is_own_installed(stack_t *theirs)
{
    *theirs = (stack_t){.ss_flags = SS_DISABLE};
    SYS(sigaltstack, NULL, theirs);
    if (theirs->ss_sp != own->bottom)
        return false;
    *theirs = (stack_t){.ss_flags = SS_DISABLE};
    return true;
}

bool signal_stack_open(stack_t *theirs)
{
    own = own ?: take_spare() ?: new_stack(next_size()) ?: new_stack(LEAST_SIZE);
    if (own == NULL)
        return false;
    if (!is_own_installed(theirs) && (theirs->ss_flags & SS_DISABLE))
        install_own();
    latest_of_program = *theirs;
    return true;
}

void signal_stack_close(void)
{
    stack_t theirs;

    if (own == NULL)
        return;
    recorder_lock();
    if (!is_own_installed(&theirs) || SYS(sigaltstack, &theirs, NULL) == 0) {
        own->next_spare = spare;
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
    else if (result == 0 && stack != NULL)
        latest_of_program = *stack;
    if (result == 0 && old != NULL)
        *old = before;
    return result;
}

/* `kept` is how much of the top of our stack stays free. */
static void call_below(size_t kept, void (*work)(void *), void *argument)
{
    if (own == NULL || is_running_on(own_range()))
        work(argument);
    else
        call_on_stack(work, argument, (char *)own - kept - OWN_STACK_SIZE);
}

void signal_stack_call(void (*work)(void *), void *argument)
{
    call_below(0, work, argument);
}

bool signal_stack_is_left_for(uintptr_t stack_pointer)
{
    if (own == NULL)
        return false;

    stack_t stack = is_running_on(own_range()) ? own_range() : latest_of_program;

    return is_running_on(stack) && !holds(stack, stack_pointer);
}

void signal_stack_leave(void (*jump)(void *), void *argument)
{
    call_below(OWN_STACK_SIZE, jump, argument);
}

void tprof_call_aside(void (*work)(void *), void *argument)
{
    int saved = errno;
    uint64_t mask = signals_block();

    signal_stack_call(work, argument);
    signals_restore(mask);
    errno = saved;
}
