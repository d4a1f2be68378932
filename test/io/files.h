/* Helpers for the tests of file I/O. */
#ifndef TEST_IO_FILES_H
#define TEST_IO_FILES_H
#include "common/base/alloc.h"
#include "test/support/result.h"

#include <stdlib.h>
#include <unistd.h>

#define PROGRAMS "\"$SRC\"/test/io/programs"

/* Builds `program`.c and runs it plainly and under tracerun, which must make no difference. Returns
 * `tprof io` for the result, which is named `result`. */
static inline json_t *trace_program(const char *program, const char *flags, const char *arguments)
{
    run_ok("gcc -D_GNU_SOURCE -g -pthread %s " PROGRAMS "/%s.c -o program", flags, program);
    assert_same_run(xasprintf("./program %s", arguments),
                    xasprintf("rm -rf result; tracerun -q -o result ./program %s", arguments));
    assert_valid("result");
    return report("io result");
}

/* Returns the path that a report gives to a file in the test's folder. */
static inline const char *full_path(const char *name)
{
    return xasprintf("%s/%s", getcwd(NULL, 0), name);
}

static inline json_t *file_row(const json_t *io, const char *name)
{
    json_t *row = find_row(io, "files", "path", full_path(name));

    cr_assert_not_null(row, "%s is missing from %s", name, json_dumps(io, 0));
    return row;
}

#define assert_bytes(io, name, read, written)                                                      \
    do {                                                                                           \
        assert_number(file_row(io, name), "bytes_read", read);                                     \
        assert_number(file_row(io, name), "bytes_written", written);                               \
    } while (0)

#define assert_file_count(io, count)                                                               \
    cr_assert_eq(length_at(io, "files"), count, "%s", json_dumps(value_at(io, "files"), 0))

#endif
