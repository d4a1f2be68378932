#include "tools/convert/result/summary.h"

#include "common/base/alloc.h"
#include "common/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define PREFIX "tprof: "
#define MAX_LINES 13
/* The job keeps its processors while it waits. */
#define TIME_LIMIT_SECONDS 60

/* The converter's environment has neither the recorder nor a launcher's variables, so tprof is not
 * traced, and works alone. */
static _Noreturn void become_tprof(const char *tprof, const char *result, int output)
{
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGALRM, SIG_DFL);
    alarm(TIME_LIMIT_SECONDS);
    execl(tprof, "tprof", "snapshot", "--brief", "--", result, (char *)NULL);
    dprintf(output, "cannot start %s: %s\n", tprof, strerror(errno));
    _exit(EXIT_FAILURE);
}

/* Returns all that tprof printed, to be freed, and its status as waitpid gives it. */
static char *run_tprof(const char *tprof, const char *result, int *status)
{
    char *text = NULL;
    int ends[2];

    /* The program may have ignored it, and the status would then be lost. */
    signal(SIGCHLD, SIG_DFL);
    *status = W_EXITCODE(EXIT_FAILURE, 0);
    if (pipe2(ends, O_CLOEXEC) != 0)
        return xstrdup(strerror(errno));

    pid_t child = fork();

    if (child == 0)
        become_tprof(tprof, result, ends[1]);
    if (child < 0)
        dprintf(ends[1], "cannot start %s: %s\n", tprof, strerror(errno));
    close(ends[1]);

    FILE *output = fdopen(ends[0], "r");

    if (output == NULL || getdelim(&text, &(size_t){0}, '\0', output) < 0) {
        free(text);
        text = xstrdup("");
    }
    if (output != NULL)
        fclose(output);
    else
        close(ends[0]);
    if (child > 0)
        waitpid(child, status, 0);
    return text;
}

static const char *without_prefix(const char *line)
{
    return starts_with(line, PREFIX) ? line + strlen(PREFIX) : line;
}

static char *explain_failure(int status, const char *output)
{
    static const char start[] = PREFIX "there is no summary";
    const char *cause = without_prefix(output);

    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        return xasprintf("%s: it takes more than %d s; `tprof snapshot` makes it\n", start,
                         TIME_LIMIT_SECONDS);
    if (WIFSIGNALED(status))
        return xasprintf("%s: tprof ended with signal %d\n", start, WTERMSIG(status));
    return xasprintf("%s: %.*s\n", start, (int)strcspn(cause, "\n"), cause);
}

static char *prefix_lines(char *output)
{
    char *text = xstrdup(PREFIX "summary of the run\n"), *rest;
    char *line = strtok_r(output, "\n", &rest);

    for (int count = 0; line != NULL && count < MAX_LINES; count++) {
        char *longer = xasprintf("%s" PREFIX "%s\n", text, without_prefix(line));

        free(text);
        text = longer;
        line = strtok_r(NULL, "\n", &rest);
    }
    return text;
}

char *summary_of(const char *result, const char *tprof)
{
    int status;
    char *output = run_tprof(tprof, result, &status);
    char *text = status == 0 ? prefix_lines(output) : explain_failure(status, output);

    free(output);
    return text;
}
