/* tracerun turns its options into the recorder's environment variables, preloads the recorder, and
 * replaces itself with the program. */
#include "common/base/alloc.h"
#include "common/base/files.h"
#include "common/base/program.h"
#include "common/filter/load.h"
#include "tools/tracerun/collectors.h"
#include "tools/tracerun/options.h"
#include "tools/tracerun/preload.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CANNOT_RUN 126
#define NOT_FOUND 127

/* A script may change its directory before it starts the program that reads these. */
static void make_absolute(const char *variable)
{
    const char *path = getenv(variable);
    char *here = getcwd(NULL, 0);

    if (path != NULL && *path != '\0' && *path != '/' && here != NULL) {
        char *absolute = xasprintf("%s/%s", here, path);

        setenv(variable, absolute, 1);
        free(absolute);
    }
    free(here);
}

/* AddressSanitizer would end a program in which any library comes before its own. */
static void allow_sanitizer(void)
{
    const char *given = getenv("ASAN_OPTIONS");
    char *options = xasprintf("verify_asan_link_order=0:%s", given != NULL ? given : "");

    setenv("ASAN_OPTIONS", options, 1);
    free(options);
}

static void check_filter(const char *path)
{
    char error[PATH_MAX + 256];
    struct rules *rules = rules_load(path, error, sizeof error);

    if (rules == NULL) {
        fprintf(stderr, "tprof: %s\n", error);
        exit(WRONG_CALL);
    }
    rules_free(rules);
}

/* Returns only if the program cannot be run, with tracerun's exit status. `path` is what
 * find_program gave. Unlike execv, execvp hands a file of no known format to /bin/sh. */
static int exec_program(char **command, const char *path, bool allows_shell)
{
    const char *program = command[0];

    if (allows_shell)
        execvp(program, command);
    else
        execv(path, command);

    int cause = errno;
    bool is_here = cause == ENOENT && strchr(program, '/') == NULL && access(program, X_OK) == 0;

    /* mpirun also looks in the current directory, so `mpirun app` keeps working with tracerun. */
    if (is_here) {
        char *local = xasprintf("./%s", program);

        execv(local, command);
        cause = errno;
        free(local);
    }
    fprintf(stderr, "tprof: cannot run %s: %s%s\n", program, strerror(cause),
            cause == ENOEXEC ? "; a script needs a first line such as #!/bin/sh" : "");
    return cause == ENOENT ? NOT_FOUND : CANNOT_RUN;
}

int main(int argc, char **argv)
{
    struct tprof_settings settings;
    bool allows_shell;
    char **command = options_read(argc, argv, &settings, &allows_shell);

    if (settings.filter != NULL)
        check_filter(settings.filter);
    if (!collectors_check(&settings))
        return WRONG_CALL;

    char *path = find_program(command[0]);
    const char *obstacle = program_obstacle(path);

    if (obstacle != NULL)
        fprintf(stderr, "tprof: %s%s\n", command[0], obstacle);
    else
        preload_libraries(&settings);
    allow_sanitizer();
    make_absolute("TPROF_FILTER");
    make_absolute("TPROF_BUFFER_DIR");
    unsetenv(TPROF_RUN_VARIABLE);

    int status = exec_program(command, path, allows_shell);

    free(path);
    return status;
}
