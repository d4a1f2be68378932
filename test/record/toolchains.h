/* Building and tracing the programs of test/record/programs as C and as C++, with GCC and Clang. */
#ifndef TEST_RECORD_TOOLCHAINS_H
#define TEST_RECORD_TOOLCHAINS_H
#include "test/support/result.h"

struct toolchain {
    const char *name, *plain, *traced;
    bool is_cxx;
};

/* Ends with an entry that has no name. The first is GCC with C. */
extern const struct toolchain toolchains[];

#define FOR_EACH_TOOLCHAIN(toolchain)                                                              \
    for (const struct toolchain *(toolchain) = toolchains; (toolchain)->name; (toolchain)++)

#define PROGRAMS "\"$SRC\"/test/record/programs"

/* Makes ./plain/PROGRAM and ./PROGRAM, the traced build, and deletes ./result. Each program is
 * compiled once for all tests. */
void build(const struct toolchain *toolchain, const char *program);

/* Builds, then runs both with these arguments: output and status must be the same. The trace goes
 * to ./result. */
struct outcome trace(const struct toolchain *toolchain, const char *program, const char *arguments);

bool is_complete(const json_t *info);
size_t process_count(const json_t *info);
/* A text from the row of a process in `tprof info`; "" if it has none. */
const char *process_text(const json_t *info, size_t process, const char *key);

#endif
