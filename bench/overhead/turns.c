/* turns COMMAND... -- COMMAND...: prints the wall time of each, and writes their output to standard
 * error. They take turns of 10 ms, in which the other is stopped. A shared host changes its speed
 * from one second to the next by more than a tracer costs; this way both meet the same speed. */
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define TURN_MS 10

struct runner {
    char **command;
    pid_t pid;
    struct pollfd end;
    bool has_ended;
    double seconds;
};

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* In a process group of its own, so that its children stop with it. */
static void start(struct runner *runner)
{
    runner->pid = fork();
    if (runner->pid == 0) {
        setpgid(0, 0);
        dup2(STDERR_FILENO, STDOUT_FILENO);
        execvp(runner->command[0], runner->command);
        perror(runner->command[0]);
        _exit(127);
    }
    runner->end = (struct pollfd){(int)syscall(SYS_pidfd_open, runner->pid, 0), POLLIN, 0};
    if (runner->end.fd < 0) {
        perror("turns");
        exit(1);
    }
    setpgid(runner->pid, runner->pid);
}

/* Returns false if the command has failed. */
static bool take_turn(struct runner *runner)
{
    double began = now();
    int status = 0;

    if (runner->pid == 0)
        start(runner);
    else
        kill(-runner->pid, SIGCONT);
    runner->has_ended = poll(&runner->end, 1, TURN_MS) > 0;
    if (runner->has_ended)
        waitpid(runner->pid, &status, 0);
    else
        kill(-runner->pid, SIGSTOP);
    runner->seconds += now() - began;
    return status == 0;
}

int main(int argc, char **argv)
{
    int split = 1;
    bool is_well = true;

    while (split < argc && strcmp(argv[split], "--") != 0)
        split++;
    if (split == 1 || split >= argc - 1) {
        fputs("usage: turns COMMAND... -- COMMAND...\n", stderr);
        return 2;
    }
    argv[split] = NULL;

    struct runner runners[] = {{.command = argv + 1}, {.command = argv + split + 1}};

    for (int turn = 0; !runners[0].has_ended || !runners[1].has_ended; turn = !turn)
        if (!runners[turn].has_ended)
            is_well &= take_turn(&runners[turn]);
    printf("%f %f\n", runners[0].seconds, runners[1].seconds);
    return !is_well;
}
