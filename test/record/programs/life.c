/* The ways in which a process begins, multiplies and ends. */
#include "common.h"

#include <sys/resource.h>
#include <sys/stat.h>

LEAF(a)
LEAF(b)
LEAF(busy)

UNTRACED void forks(void)
{
    a();

    pid_t child = asks_for("raw") ? _Fork() : fork();

    if (child == 0) {
        b();
        b();
        exit(3);
    }
    await(child);
}

static int is_over;

UNTRACED void *keep_busy(void *unused)
{
    while (!__atomic_load_n(&is_over, __ATOMIC_RELAXED)) {
        busy();
        usleep(50);
    }
    return unused;
}

UNTRACED void forks_among_threads(void)
{
    pthread_t threads[2];

    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, keep_busy, NULL);
    for (int i = 0; i < 5; i++) {
        pid_t child = fork();

        if (child == 0) {
            b();
            _exit(0);
        }
        await(child);
    }
    __atomic_store_n(&is_over, 1, __ATOMIC_RELAXED);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}

UNTRACED void forks_a_straggler(void)
{
    int ready[2];
    char byte;

    a();
    if (pipe(ready) != 0 || fork() != 0) {
        close(ready[1]);
        printf("%zd\n", read(ready[0], &byte, 1));
        return;
    }
    if (!asks_for("idle"))
        b();
    close(ready[1]);
    while (access("go", F_OK) != 0)
        usleep(2000);
    a();
    exit(0);
}

UNTRACED void execs(void)
{
    a();
    errno = 0;
    execl("./no such program", "none", (char *)NULL);
    printf("errno %d\n", errno);
    a();
    execlp(arguments[2], arguments[2], "recurses", "3", (char *)NULL);
}

UNTRACED void starts_helpers(void)
{
    char line[32] = "";

    a();
    printf("%d\n", system("echo from a shell >helper.txt; cat helper.txt; exit 2"));

    FILE *pipe = popen("echo from a pipe", "r");

    printf("%s", fgets(line, sizeof line, pipe));
    pclose(pipe);
    for (int fails = 0; fails < 2; fails++) {
        pid_t child = vfork(); // NOLINT(clang-analyzer-security.insecureAPI.vfork): under test

        if (child == 0) {
            execl(fails ? "/no/such/program" : "/bin/true", "true", (char *)NULL);
            _exit(9);
        }
        await(child);
    }
    b();
}

UNTRACED void on_fault(int number)
{
    b();
    if (write(STDOUT_FILENO, "handler\n", 8) < 0 || asks_for("handled-exit"))
        _exit(11);
    if (asks_for("second-fault"))
        __builtin_trap(); // NOLINT(bugprone-signal-handler): the second fault
    signal(number, SIG_DFL);
    raise(number);
}

TRACED void third(void)
{
    if (asks_for("exit"))
        exit(5);
    if (asks_for("_exit"))
        _exit(6);
    if (asks_for("quick_exit"))
        quick_exit(7);
    if (asks_for("abort"))
        abort();
    if (asks_for("handled") || asks_for("handled-exit") || asks_for("second-fault"))
        signal(SIGSEGV, on_fault);
    while (asks_for("hang") && access("go", F_OK) != 0) {
        close(open("hanging", O_CREAT | O_WRONLY, 0666));
        usleep(5000);
    }
    if (!asks_for("hang"))
        raise(asks_for("term") ? SIGTERM : asks_for("kill") ? SIGKILL : SIGSEGV);
    WORK();
}

TRACED void second(void)
{
    third();
    WORK();
}

TRACED void first(void)
{
    second();
    WORK();
}

/* Makes more events than one buffer holds, so that only some have been written out at the end. */
UNTRACED void ends(void)
{
    struct rlimit no_core = {0, 0};

    setrlimit(RLIMIT_CORE, &no_core);
    for (int i = 0; i < 20000; i++)
        a();
    first();
}

static int is_torn_down;

UNTRACED void *watch(void *unused)
{
    sigset_t all;

    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    while (!__atomic_load_n(&is_torn_down, __ATOMIC_RELAXED))
        usleep(100);
    usleep(500000);
    abort();
    return unused;
}

UNTRACED void tear_down(void)
{
    __atomic_store_n(&is_torn_down, 1, __ATOMIC_RELAXED);
}

/* Starts a thread that would fail if it outlived the program's destructors for long. */
UNTRACED void leaves_a_thread(void)
{
    pthread_t thread;

    pthread_create(&thread, NULL, watch, NULL);
    atexit(tear_down);
    umask(0);
    a();
}

UNTRACED void moves(void)
{
    a();
    printf("%d\n", chdir("elsewhere"));
    for (int i = 0; i < 20000; i++)
        b();
}

UNTRACED void closes_descriptors(void)
{
    a();
    printf("first free descriptor %d\n", dup(0));
    for (int fd = asks_for("stderr") ? 2 : 3; fd < 1024; fd++)
        close(fd);

    int fd = open("own.txt", O_CREAT | O_WRONLY | O_TRUNC, 0666);

    for (int i = 0; i < 20000; i++)
        b();
    printf("%d %zd\n", fd, write(fd, "own bytes\n", 10));
}

/* errno must survive every buffer that is written out, and every failure to. */
UNTRACED void floods(void)
{
    long changed = 0;

    for (long i = strtol(arguments[2], NULL, 10); i > 0; i--) {
        errno = EDOM;
        a();
        changed += errno != EDOM;
    }
    printf("errno changed %ld times\n", changed);
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {{"forks", forks},
                                                {"forks-among-threads", forks_among_threads},
                                                {"forks-a-straggler", forks_a_straggler},
                                                {"execs", execs},
                                                {"starts-helpers", starts_helpers},
                                                {"ends", ends},
                                                {"moves", moves},
                                                {"leaves-a-thread", leaves_a_thread},
                                                {"closes-descriptors", closes_descriptors},
                                                {"floods", floods},
                                                {NULL, NULL}};

    (void)argc;
    return play(argv, scenarios);
}
