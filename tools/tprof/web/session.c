#include "tools/tprof/web/session.h"

#include "common/base/files.h"
#include "common/base/sys.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

static void reset_signals(void)
{
    sigset_t none;

    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

/* Unlike execvp, execv never hands a file to a shell. */
static _Noreturn void become(int terminal, const char *folder, char *const *arguments)
{
    setsid();
    /* This is for a parent that is killed. */
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    reset_signals();
    dup2(terminal, STDOUT_FILENO);
    dup2(terminal, STDERR_FILENO);
    if (chdir(folder) != 0) {
        dprintf(STDERR_FILENO, "tprof: cannot enter %s: %s\n", folder, strerror(errno));
        _exit(CANNOT_RUN);
    }
    setenv("PWD", folder, 1);

    char *path = find_program(arguments[0]);

    errno = ENOENT;
    if (strchr(path, '/') != NULL)
        execv(path, arguments);

    int cause = errno;

    dprintf(STDERR_FILENO, "tprof: cannot run %s: %s%s\n", arguments[0], strerror(cause),
            cause == ENOEXEC ? "; a script needs a first line such as #!/bin/sh" : "");
    _exit(cause == ENOENT ? NOT_FOUND : CANNOT_RUN);
}

/* The terminal passes bytes on as they are. */
static bool open_terminal(struct session *session)
{
    struct termios modes;

    session->output = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK);
    if (session->output < 0 || unlockpt(session->output) != 0)
        return false;
    session->terminal = open(ptsname(session->output), O_WRONLY | O_NOCTTY | O_CLOEXEC);
    if (session->terminal < 0 || tcgetattr(session->terminal, &modes) != 0)
        return false;
    cfmakeraw(&modes);
    return tcsetattr(session->terminal, TCSANOW, &modes) == 0;
}

static void close_terminal(struct session *session)
{
    int cause = errno;

    if (session->output >= 0)
        close(session->output);
    if (session->terminal >= 0)
        close(session->terminal);
    *session = (struct session){0, -1, -1};
    errno = cause;
}

bool session_start(struct session *session, const char *folder, char *const *arguments)
{
    *session = (struct session){0, -1, -1};
    session->leader = open_terminal(session) ? fork() : -1;
    if (session->leader == 0)
        become(session->terminal, folder, arguments);
    if (session->leader < 0)
        close_terminal(session);
    return session->leader > 0;
}

/* An orphan stays a zombie for good where the first process does not wait, as in a container. */
static bool is_zombie(pid_t pid)
{
    char path[64], status[256];

    snprintf(path, sizeof path, "/proc/%d/stat", pid);
    sys_read_text(path, status, sizeof status);

    const char *name_end = strrchr(status, ')');

    return name_end == NULL || strncmp(name_end, ") Z", 3) == 0;
}

/* Sends a signal, or none for 0, to the processes besides the leader. Returns whether one lives.
 * The leader is not waited for until the end, so no other session can get its number. */
static bool signal_followers(const struct session *session, int number)
{
    DIR *processes = opendir("/proc");
    bool is_alive = false;

    for (const struct dirent *entry; processes != NULL && (entry = readdir(processes)) != NULL;) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);

        if (pid > 0 && pid != session->leader && getsid(pid) == session->leader)
            is_alive |= kill(pid, number) == 0 && !is_zombie(pid);
    }
    if (processes != NULL)
        closedir(processes);
    return is_alive;
}

void session_signal(const struct session *session, int number)
{
    kill(session->leader, number);
    signal_followers(session, number);
}

bool session_has_ended(const struct session *session)
{
    siginfo_t ending = {0};

    waitid(P_PID, (id_t)session->leader, &ending, WEXITED | WNOHANG | WNOWAIT);
    return ending.si_pid != 0 && !signal_followers(session, 0);
}

int session_close(struct session *session)
{
    int status = 0;

    waitpid(session->leader, &status, 0);
    close_terminal(session);
    return status;
}
