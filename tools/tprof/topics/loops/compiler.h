/* What a compiler's note in DWARF, the "producer", says about how a loop was built. */
#ifndef TPROF_TOPICS_LOOPS_COMPILER_H
#define TPROF_TOPICS_LOOPS_COMPILER_H
#include <stdbool.h>
#include <stdio.h>

/* Writes sentences, each after a space: on the compiler and its flags, on the flags that would
 * help, and on the option that makes it say why a loop is scalar. `producer` may be NULL. */
void describe_compiler(FILE *out, const char *producer);

/* Whether its flags are known to have one of `flags`, which are as for is_one_of. */
bool was_built_with(const char *producer, const char *flags);

#endif
