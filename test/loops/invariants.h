/* What must hold of the loops of any code. The unit tests and the fuzzer check it. Each function
 * returns the first fault in words, or NULL. */
#ifndef TEST_LOOPS_INVARIANTS_H
#define TEST_LOOPS_INVARIANTS_H
#include "tools/tprof/topics/loops/code/decode.h"

const char *fault_in_loops(const instruction_array *code);
const char *fault_in_code(const struct decoder *decoder, struct bytes bytes);

#endif
