/* Builds and traces the programs of test/record/programs as C and as C++, with GCC and Clang. */
#ifndef TEST_RECORD_TOOLCHAINS_H
#define TEST_RECORD_TOOLCHAINS_H
#include "test/support/result.h"

struct toolchain {
    const char *name, *plain, *traced;
    bool is_cxx;
};

/* The first entry is GCC with C. An entry without a name ends the list. */
extern const struct toolchain toolchains[];

#define FOR_EACH_TOOLCHAIN(toolchain)                                                              \
    for (const struct toolchain *(toolchain) = toolchains; (toolchain)->name; (toolchain)++)

#define PROGRAMS "\"$SRC\"/test/record/programs"

/* Makes ./plain/PROGRAM and ./PROGRAM, the traced build, and deletes ./result. Each program is
 * compiled once for all tests. */
void build(const struct toolchain *toolchain, const char *program);

/* Builds the program and runs both builds with these arguments. Both must end with `status` and
 * print the same. The trace goes to ./result. */
struct outcome trace_expecting(int status, const struct toolchain *toolchain, const char *program,
                               const char *arguments);
/* Does the same for a program that must succeed. */
struct outcome trace(const struct toolchain *toolchain, const char *program, const char *arguments);

/* These read the report of `tprof info`. */
bool is_complete(const json_t *info);
size_t process_count(const json_t *info);

/* Whether the kernel tells the watcher how a process has ended. */
bool kernel_tells_endings(void);

/* Returns a command that ends when the watcher has looked at that many processes of the result. A
 * program that reads this command's output to its end therefore lives until it is watched. */
const char *until_watched(const char *result, int processes);

#endif
