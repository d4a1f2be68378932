/* The swap runs a program that was built for GCC's libgomp on LLVM's libomp, which has OMPT.
 *
 * A constructor that runs before all others decides whether the swap is safe. If so, it executes
 * the program again with libtrace-gomp and libomp preloaded, and the new process puts LD_PRELOAD
 * back as it was. So the decision is made anew at every exec, with or without a launcher, and none
 * of the program's code runs twice. */
#ifndef TPROF_OMP_SWAP_H
#define TPROF_OMP_SWAP_H
#include <stdbool.h>

/* Whether the program, as it was loaded, has parallel regions for libgomp. */
bool swap_was_wanted(void);
bool swap_is_done(void);

/* Whether a library that was loaded after the swap would have ruled it out. */
bool swap_proved_unsafe(void);

/* What stands against the swap, as a clause that can follow "because". */
const char *swap_obstacle(void);

#endif
