/* The loops that are marked in programs/, and what a compiler has reported on them. */
#ifndef TEST_LOOPS_MARKS_H
#define TEST_LOOPS_MARKS_H
#include <stddef.h>

#define LOOP_PROGRAMS "\"$SRC/test/loops/programs\""
#define MAX_MARKS 32

struct mark {
    char file[32], function[32];
    int first_line, last_line;
    int reported_bits; /* the widest vectors in the compiler's report, or 0 */
};

/* `files` are names in programs/, separated by spaces. The file `report` has the output of GCC's
 * -fopt-info-vec or Clang's -Rpass=loop-vectorize. Returns the number of marks. */
size_t read_marks(const char *files, const char *report, struct mark marks[MAX_MARKS]);

#endif
