/* The interpreters that the tests run: the system's, and those in TPROF_TEST_PYTHONS. */
#ifndef TEST_PYTHON_PYTHONS_H
#define TEST_PYTHON_PYTHONS_H
#include "test/samples/sampled.h"

#include <stdint.h>

#define SYSTEM_PYTHON "/usr/bin/python3"
#define SCRIPTS "\"$SRC/test/python/programs\""
#define MAX_PYTHONS 32

/* Returns the interpreters that tprof should know, or the others. The list ends with NULL. */
static inline const char **pythons(bool are_known)
{
    static const char *found[MAX_PYTHONS + 1];
    static char paths[8192];
    size_t count = 0;

    snprintf(paths, sizeof paths, SYSTEM_PYTHON " %s", getenv("TPROF_TEST_PYTHONS") ?: "");
    for (char *rest, *path = strtok_r(paths, " ", &rest); path != NULL && count < MAX_PYTHONS;
         path = strtok_r(NULL, " ", &rest))
        if (number_in(
                run_ok("%s -c 'import sys; print(int((3, 9) <= sys.version_info < (3, 14) "
                       "and \"t\" not in sys.abiflags and not hasattr(sys, \"getobjects\")))'",
                       path)) == are_known)
            found[count++] = path;
    found[count] = NULL;
    return found;
}

/* Runs `check` for each known interpreter. The file `python` names the one that failed. */
static inline void for_each_python(void (*check)(const char *python))
{
    for (const char **python = pythons(true); *python != NULL; python++) {
        run_ok("rm -rf result; echo %s >python", *python);
        check(*python);
    }
}

/* Returns the number of the line of a script that ends in the comment `mark`. */
static inline double marked_line(const char *script, const char *mark)
{
    return number_in(run_ok("grep -n '# %s$' " SCRIPTS "/%s", mark, script));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
