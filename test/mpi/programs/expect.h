/* Next to each call, a test program says which records it must leave. Each rank writes them to
 * expected.RANK in the form that test/mpi/records.awk gives to the trace. */
#ifndef TEST_MPI_EXPECT_H
#define TEST_MPI_EXPECT_H
#include <mpi.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define WORLD MPI_COMM_WORLD

static int rank, size;
static FILE *expected;

static inline void begin(void)
{
    char name[32];

    MPI_Init(NULL, NULL);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    snprintf(name, sizeof name, "expected.%d", rank);
    expected = fopen(name, "w");
}

static inline int end(void)
{
    return MPI_Finalize() != MPI_SUCCESS || fclose(expected) != 0;
}

__attribute__((format(printf, 1, 2))) static inline void expect(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vfprintf(expected, format, arguments);
    va_end(arguments);
    fputc('\n', expected);
}

static inline void check_at(int line, int holds)
{
    if (!holds) {
        fprintf(stderr, "rank %d: the check in line %d failed\n", rank, line);
        MPI_Abort(WORLD, 1);
        abort();
    }
}

/* What the program sees must be what MPI promises. */
#define check(condition) check_at(__LINE__, condition)

#endif
