/* Whether the process has never had a second thread. */
#ifndef TPROF_BASE_SINGLE_THREADED_H
#define TPROF_BASE_SINGLE_THREADED_H
#include <features.h>
#include <stdbool.h>

#if __GLIBC_PREREQ(2, 32)
#include <sys/single_threaded.h>
#endif

/* False where the C library does not tell. */
static inline bool is_single_threaded(void)
{
#if __GLIBC_PREREQ(2, 32)
    return __libc_single_threaded;
#elif defined(__x86_64__)
    int multiple_threads; /* that field of the thread's control block, tcbhead_t */

    __asm__ volatile("movl %%fs:0x18, %0" : "=r"(multiple_threads));
    return multiple_threads == 0;
#else
    return false;
#endif
}

#endif
