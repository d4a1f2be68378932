/* Steps through some code with the processor's trap flag. At each instruction it follows the stack
 * with tprof's unwinder and with the compiler's, and it prints how often they differ. */
#include "common/format/samples.h"
#include "libtrace/sampler/sample_unwind.h"

#include <alloca.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unwind.h>

#define SET_FLAGS(change) __asm__ volatile("pushfq; " change ", (%%rsp); popfq" ::: "memory", "cc")
#define MODULE (UINT64_C(1) << SPOOL_ADDRESS_BITS)

static struct unwind_cache cache;
static uint64_t expected[SAMPLES_MAX_FRAMES];
static size_t expected_count;
static long steps, differences;
static volatile double sink = 3;

uint64_t tprof_code_address(const void *address)
{
    return MODULE | (uintptr_t)address;
}

/* The frames that count start at the first one that a signal has interrupted. */
static _Unwind_Reason_Code expect(struct _Unwind_Context *context, void *unused)
{
    int was_interrupted = 0;
    uintptr_t address = _Unwind_GetIPInfo(context, &was_interrupted);

    if (address != 0 && (was_interrupted || expected_count > 0))
        expected[expected_count++] = MODULE | (address - !was_interrupted);
    return _URC_NO_REASON;
}

static void compare(int number, siginfo_t *info, void *context)
{
    static uint64_t frames[SAMPLES_MAX_FRAMES];
    static uintptr_t stack_pointers[SAMPLES_MAX_FRAMES];
    size_t count = sample_unwind(&cache, context, frames, stack_pointers), same = 0;

    expected_count = 0;
    _Unwind_Backtrace(expect, NULL);
    while (same < count && frames[same] == expected[same])
        same++;
    steps++;
    differences += count != expected_count || same != count;
}

static int by_sine(const void *one, const void *other)
{
    return sin(*(const double *)one) < sin(*(const double *)other) ? -1 : 1;
}

/* A frame that is both aligned and of varying size needs expressions in its rules. */
__attribute__((noinline)) static void sort_aligned(size_t count)
{
    _Alignas(128) char text[64];
    double *values = alloca(count * sizeof *values);

    for (size_t i = 0; i < count; i++)
        values[i] = sink * (double)i;
    qsort(values, count, sizeof *values, by_sine);
    sink = snprintf(text, sizeof text, "%g", values[1]);
}

/* With a frame pointer, the rules stay true while the flags are on the stack. */
static void step_in_handler(int number)
{
    void *volatile frame = __builtin_frame_address(0);

    (void)frame;
    SET_FLAGS("orw $0x100");
    sort_aligned((size_t)number);
    SET_FLAGS("andw $0xfeff");
}

int main(void)
{
    _Unwind_Backtrace(expect, NULL);
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = compare, .sa_flags = SA_SIGINFO}, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = step_in_handler}, NULL);
    raise(SIGUSR1);
    printf("%ld steps, %ld differences\n", steps, differences);
    return 0;
}
