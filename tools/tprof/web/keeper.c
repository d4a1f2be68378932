#include "tools/tprof/web/keeper.h"

#include "common/base/alloc.h"
#include "common/format/clock.h"
#include "tools/tprof/web/session.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define LOOK_MILLISECONDS 100
/* More than a terminal holds. A daemon that has left the run might write for ever. */
#define LAST_READS 64

/* The server's messages: the folder and the arguments, each ended by a zero, or this to stop. */
static const char STOP = '\0';

struct kept_run {
    int socket;
    bool has_server;
    struct session session; /* its leader is 0 between runs */
    uint64_t kill_ns;       /* when to kill it, or 0 if it has not been asked to end */
    struct keeper_news news;
};

static void send_news(struct kept_run *run, bool is_end, size_t size)
{
    run->news.is_end = is_end;
    run->news.size = size;
    send(run->socket, &run->news, offsetof(struct keeper_news, output) + size, MSG_NOSIGNAL);
}

static bool pass_output(struct kept_run *run)
{
    ssize_t size = read(run->session.output, run->news.output, sizeof run->news.output);

    if (size > 0)
        send_news(run, false, (size_t)size);
    return size > 0;
}

static void start(struct kept_run *run, char *texts, size_t size)
{
    ARRAY(char *) arguments = {0};

    for (char *text = texts + strlen(texts) + 1; text < texts + size; text += strlen(text) + 1)
        *ARRAY_ADD(arguments) = text;
    *ARRAY_ADD(arguments) = NULL;
    run->kill_ns = 0;
    if (!session_start(&run->session, texts, arguments.items)) {
        send_news(run, false,
                  (size_t)snprintf(run->news.output, sizeof run->news.output,
                                   "tprof: cannot start a process with a terminal: %s\n",
                                   strerror(errno)));
        run->news.status = W_EXITCODE(CANNOT_RUN, 0);
        send_news(run, true, 0);
    }
    free(arguments.items);
}

static void ask_to_end(struct kept_run *run)
{
    if (run->session.leader == 0 || run->kill_ns != 0)
        return;
    session_signal(&run->session, SIGTERM);
    session_signal(&run->session, SIGCONT);
    run->kill_ns = clock_ns(CLOCK_MONOTONIC) + STOP_SECONDS * UINT64_C(1000000000);
}

static void take_message(struct kept_run *run)
{
    char message[KEEPER_MAX_TEXT];
    ssize_t size = recv(run->socket, message, sizeof message, 0);

    run->has_server = size > 0;
    if (size > (ssize_t)sizeof STOP)
        start(run, message, (size_t)size);
    else if (size > 0 && run->kill_ns != 0)
        run->kill_ns = clock_ns(CLOCK_MONOTONIC);
    else
        ask_to_end(run);
}

static void look_at_run(struct kept_run *run)
{
    if (run->kill_ns != 0 && clock_ns(CLOCK_MONOTONIC) >= run->kill_ns)
        session_signal(&run->session, SIGKILL);
    if (!session_has_ended(&run->session))
        return;
    for (int i = 0; i < LAST_READS && pass_output(run); i++)
        continue;
    run->news.status = session_close(&run->session);
    send_news(run, true, 0);
}

static void keep(int socket)
{
    struct kept_run run = {.socket = socket, .has_server = true};
    uint64_t look_ns = 0;

    while (run.has_server || run.session.leader != 0) {
        bool is_running = run.session.leader != 0;
        struct pollfd ready[] = {{run.has_server ? socket : -1, POLLIN, 0},
                                 {is_running ? run.session.output : -1, POLLIN, 0}};

        poll(ready, COUNT_OF(ready), is_running ? LOOK_MILLISECONDS : -1);
        if (ready[1].revents != 0)
            pass_output(&run);
        if (ready[0].revents != 0)
            take_message(&run);
        if (is_running && clock_ns(CLOCK_MONOTONIC) >= look_ns) {
            look_ns = clock_ns(CLOCK_MONOTONIC) + LOOK_MILLISECONDS * UINT64_C(1000000);
            look_at_run(&run);
        }
    }
}

/* Gives up the server's terminal and files, and the signals that are meant for the server. */
static void detach(int socket)
{
    int nothing = open("/dev/null", O_RDWR);
    DIR *open_files = opendir("/proc/self/fd");
    sigset_t all;

    setsid();
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    signal(SIGCHLD, SIG_DFL);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        dup2(nothing, fd);
    for (const struct dirent *entry; open_files != NULL && (entry = readdir(open_files)) != NULL;) {
        int fd = (int)strtol(entry->d_name, NULL, 10);

        if (fd > STDERR_FILENO && fd != socket && fd != dirfd(open_files))
            close(fd);
    }
    if (open_files != NULL)
        closedir(open_files);
}

bool keeper_start(struct keeper *keeper)
{
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    *keeper = (struct keeper){fork(), ends[0]};
    if (keeper->pid == 0) {
        close(ends[0]);
        detach(ends[1]);
        keep(ends[1]);
        _exit(EXIT_SUCCESS);
    }
    close(ends[1]);
    if (keeper->pid < 0)
        close(ends[0]);
    return keeper->pid > 0;
}

bool keeper_run(const struct keeper *keeper, const char *folder, char *const *arguments)
{
    char message[KEEPER_MAX_TEXT];
    char *end = memccpy(message, folder, '\0', sizeof message);

    for (; end != NULL && *arguments != NULL; arguments++)
        end = memccpy(end, *arguments, '\0', sizeof message - (size_t)(end - message));
    errno = E2BIG;
    return end != NULL && send(keeper->socket, message, (size_t)(end - message), MSG_NOSIGNAL) > 0;
}

void keeper_stop_run(const struct keeper *keeper)
{
    send(keeper->socket, &STOP, sizeof STOP, MSG_NOSIGNAL);
}

bool keeper_listen(const struct keeper *keeper, struct keeper_news *news)
{
    return TEMP_FAILURE_RETRY(recv(keeper->socket, news, sizeof *news, 0)) > 0;
}

void keeper_end(const struct keeper *keeper)
{
    shutdown(keeper->socket, SHUT_WR);
    TEMP_FAILURE_RETRY(waitpid(keeper->pid, NULL, 0));
}
