/* Makes the files that are compiled with it see a counter of a few MHz on x86-64. Its steps are as
 * many ticks as clock.c will make of them, so that other files can go on using the real counter. */
#ifndef TEST_ARM_SLOW_COUNTER_H
#define TEST_ARM_SLOW_COUNTER_H

#ifdef __x86_64__
#define CLOCK_STEPS() (__builtin_ia32_rdtsc() >> 10)
#define CLOCK_FREQUENCY() 1000000
#endif

#endif
