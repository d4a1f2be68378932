#include "tools/tracecc/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static _Noreturn void give_up(const struct words *command)
{
    fprintf(stderr,
            "tprof: cannot run %s: %s; TPROF_CC, TPROF_CXX and TPROF_FC name the compilers\n",
            command->list.items[0], strerror(errno));
    _exit(127);
}

void child_exec(const struct words *command)
{
    execvp(command->list.items[0], (char **)command->list.items);
    give_up(command);
}

static _Noreturn void exec_into(const struct words *command, int out, bool is_silent)
{
    dup2(out, STDERR_FILENO);
    if (is_silent) {
        dup2(out, STDOUT_FILENO);
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        setenv("LC_ALL", "C", 1);
    }
    child_exec(command);
}

static char *read_all(int from, bool is_silent)
{
    ARRAY(char) text = {0};

    for (;;) {
        ARRAY_RESERVE(text, text.count + BUFSIZ + 1);
        ssize_t got = read(from, text.items + text.count, BUFSIZ);

        if (got <= 0)
            return text.items;
        if (!is_silent)
            fwrite(text.items + text.count, 1, (size_t)got, stderr);
        text.count += (size_t)got;
    }
}

static int run(const struct words *command, bool is_silent, char **messages)
{
    int ends[2], status = 0;

    /* A parent that ignores the signal would make the child's status vanish. */
    signal(SIGCHLD, SIG_DFL);
    pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;

    if (child < 0)
        give_up(command);
    if (child == 0)
        exec_into(command, ends[1], is_silent);
    close(ends[1]);
    *messages = read_all(ends[0], is_silent);
    close(ends[0]);
    if (waitpid(child, &status, 0) < 0)
        give_up(command);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int child_run(const struct words *command, char **messages)
{
    return run(command, false, messages);
}

char *child_output(const struct words *command)
{
    char *output;

    run(command, true, &output);
    return output;
}
