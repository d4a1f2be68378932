#include "tools/tracecc/child.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

void child_exec(const struct words *command)
{
    execvp(command->list.items[0], (char **)command->list.items);
}

static int wait_for(pid_t child)
{
    int status;

    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return -1;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int child_run(const struct words *command)
{
    char **argv = (char **)command->list.items;
    pid_t child;

    errno = posix_spawnp(&child, argv[0], NULL, NULL, argv, environ);
    return errno == 0 ? wait_for(child) : -1;
}

static _Noreturn void exec_into(const struct words *command, int out)
{
    dup2(out, STDOUT_FILENO);
    dup2(out, STDERR_FILENO);
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    setenv("LC_ALL", "C", 1);
    child_exec(command);
    _exit(127);
}

char *child_output(const struct words *command)
{
    ARRAY(char) text = {0};
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) != 0)
        return xstrdup("");
    pid_t child = fork();

    if (child == 0)
        exec_into(command, ends[1]);
    close(ends[1]);
    for (ssize_t got = 1; got > 0; text.count += got > 0 ? (size_t)got : 0) {
        ARRAY_RESERVE(text, text.count + BUFSIZ + 1);
        got = read(ends[0], text.items + text.count, BUFSIZ);
    }
    close(ends[0]);
    if (child > 0)
        wait_for(child);
    return text.items;
}
