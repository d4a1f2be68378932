/* Running a program that was built for libgomp on LLVM's libomp, which has OMPT.
 *
 * A constructor that runs before all others decides. If the swap is safe, it executes the program
 * again with libtrace-gomp and libomp preloaded, and there puts LD_PRELOAD back as it was. So
 * every exec is decided anew, with or without a launcher, and none of the program runs twice. */
#ifndef TPROF_OMP_SWAP_H
#define TPROF_OMP_SWAP_H
#include <stdbool.h>

/* Whether the program, as it was loaded, has parallel regions for libgomp. */
bool swap_was_wanted(void);
bool swap_is_done(void);

/* After a swap: whether a library that was loaded since would have forbidden it. */
bool swap_was_undermined(void);

/* What stands against the swap, as a clause that can follow "because". */
const char *swap_obstacle(void);

#endif
