/* Whether a preloaded library can get into a program. */
#ifndef TPROF_TRACERUN_PROGRAM_H
#define TPROF_TRACERUN_PROGRAM_H

/* Returns NULL if it can, or if there is no such program; else the cause and the remedy, as the
 * end of a sentence about the program. `name` is looked up on PATH, and then in the
 * current directory. */
const char *program_obstacle(const char *name);

#endif
