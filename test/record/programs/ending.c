/* Programs that end without telling the recorder, or that leave their I/O to other processes. */
#include "common.h"

#include <dlfcn.h>
#include <sys/syscall.h>
#include <time.h>

#define MEBIBYTE ((size_t)1 << 20)

#ifdef LIKE_GO
__asm__(".pushsection .note.go.buildid, \"a\", %note\n .p2align 2\n"
        ".long 4, 4, 4\n .ascii \"Go\\0\\0abcd\"\n .popsection");
#endif

LEAF(a)

/* Takes 64 MiB and 0.3 s of processor time, says how much time it has had in all, and then records
 * nothing more. */
TRACED void stand_still(void)
{
    static volatile char memory[64 * MEBIBYTE];
    clock_t start = clock();
    char line[32];

    for (size_t i = 0; i < sizeof memory; i += 4096)
        memory[i] = 1;
    while (clock() < start + 3 * CLOCKS_PER_SEC / 10)
        continue;
    syscall(SYS_write, STDOUT_FILENO, line,
            snprintf(line, sizeof line, "%f still\n", (double)clock() / CLOCKS_PER_SEC));
    if (asks_for("in-open"))
        open("pipe", O_RDONLY);
    /* This call gets no event, and must not seem to be open afterwards. */
    if (access("/proc/self", F_OK) == 0)
        pause();
}

UNTRACED void *stand_still_later(void *main_thread)
{
    pthread_join((pthread_t)main_thread, NULL);
    stand_still();
    return NULL;
}

UNTRACED void leaves_its_main_thread(void)
{
    pthread_t thread;

    pthread_create(&thread, NULL, stand_still_later, (void *)pthread_self());
    pthread_exit(NULL);
}

/* The recorder does not see this call. */
UNTRACED void await_end_of_input(void)
{
    char byte;

    while (syscall(SYS_read, STDIN_FILENO, &byte, 1) < 0 && errno == EINTR)
        continue;
}

UNTRACED void exits_raw(void)
{
    a();
    await_end_of_input();
    syscall(SYS_exit_group, 3);
}

UNTRACED void becomes_a_daemon(void)
{
    pid_t first = getpid();

    a();
    if (daemon(1, 1) == 0 && getpid() != first && getsid(0) == getpid())
        a();
}

UNTRACED void read_sample(void)
{
    static char data[MEBIBYTE];
    int fd = open("sample", O_RDONLY);

    while (read(fd, data, sizeof data) > 0)
        continue;
    close(fd);
}

/* The first worker ends, the second is terminated as a pool's workers are, and the third is idle.
 */
UNTRACED void forks_workers(void)
{
    a();
    for (int i = 0; i < 3; i++) {
        pid_t child = fork();

        if (child == 0 && i < 2)
            read_sample();
        if (child == 0 && i == 1)
            raise(SIGTERM);
        if (child == 0)
            _exit(0);
        await(child);
    }
}

/* The worker reads the sample once before the program's first recorded call, and then as often as
 * the argument says. With "never" it has ended by then. */
UNTRACED void forks_early(void)
{
    pid_t child = fork();

    if (child == 0) {
        read_sample();
        if (!asks_for("never"))
            raise(SIGSTOP);
        for (long i = strtol(arguments[2], NULL, 10); i > 0; i--)
            read_sample();
        _exit(0);
    }
    waitpid(child, NULL, WUNTRACED);
    a();
    if (!asks_for("never") && kill(child, SIGCONT) == 0)
        await(child);
}

UNTRACED void runs(void)
{
    a();
    printf("%d\n", system(arguments[2]));
}

UNTRACED void computes_and_runs(void)
{
    while (clock() < CLOCKS_PER_SEC / 5)
        continue;
    runs();
}

UNTRACED void signals_worker(void)
{
    a();
    read_sample();

    pid_t child = fork();

    if (child == 0) {
        read_sample();
        await_end_of_input();
        raise((int)strtol(arguments[2], NULL, 10));
    }
    await(child);
}

UNTRACED void loads(void)
{
    a();
    if (asks_for("apart"))
        printf("%d\n", dlmopen(LM_ID_NEWLM, "libm.so.6", RTLD_NOW) != NULL);
    printf("%d\n", dlopen("libm.so.6", RTLD_NOW | (asks_for("deep") ? RTLD_DEEPBIND : 0)) != NULL);
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {{"stands-still", stand_still},
                                                {"leaves-its-main-thread", leaves_its_main_thread},
                                                {"exits-raw", exits_raw},
                                                {"becomes-a-daemon", becomes_a_daemon},
                                                {"forks-workers", forks_workers},
                                                {"forks-early", forks_early},
                                                {"runs", runs},
                                                {"computes-and-runs", computes_and_runs},
                                                {"signals-worker", signals_worker},
                                                {"loads", loads},
                                                {NULL, NULL}};

    (void)argc;
    return play(argv, scenarios);
}
