/* Programs whose timers, stacks, descriptors and children leave the recorder little room. */
#include "common.h"

#include <dirent.h>
#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <time.h>

#define CALLS 40000
#define STACK_SIZE ((size_t)1 << 16)
#define PAINT 0x5a

LEAF(a)
LEAF(b)

UNTRACED void *call_often(void *unused)
{
    for (int i = 0; i < CALLS; i++)
        a();
    return unused;
}

/* Each of these timers would end the program 0.45 s after main has returned. */
UNTRACED void leaves_timers(void)
{
    const int signals[] = {SIGUSR1, SIGTERM, SIGALRM, SIGRTMIN};
    struct itimerspec soon = {{0, 0}, {0, 450000000}};

    a();
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigevent event;
        timer_t timer;

        memset(&event, 0, sizeof event);
        event.sigev_notify = SIGEV_SIGNAL;
        event.sigev_signo = signals[i];
        timer_create(CLOCK_MONOTONIC, &event, &timer);
        timer_settime(timer, 0, &soon, NULL);
    }
}

UNTRACED void on_signal(int number)
{
    if (number == SIGUSR2)
        call_often(NULL);
}

UNTRACED size_t depth_of_handler(unsigned char *stack, int number)
{
    size_t untouched = 0;

    memset(stack, PAINT, STACK_SIZE);
    raise(number);
    while (stack[untouched] == PAINT)
        untouched++;
    return STACK_SIZE - untouched;
}

UNTRACED void *measure_handler(void *unused)
{
    static unsigned char stack[STACK_SIZE];
    stack_t alternate = {stack, 0, STACK_SIZE};
    struct sigaction action;

    memset(&action, 0, sizeof action);
    action.sa_handler = on_signal;
    action.sa_flags = SA_ONSTACK;
    sigaltstack(&alternate, NULL);
    sigaction(SIGUSR1, &action, NULL);
    sigaction(SIGUSR2, &action, NULL);

    size_t empty = depth_of_handler(stack, SIGUSR1);

    printf("%zu\n", depth_of_handler(stack, SIGUSR2) - empty);
    return unused;
}

/* Prints the stack that the first calls of a process take, several flushes included. */
UNTRACED void measures_its_stack(void)
{
    pid_t child = fork();

    if (child == 0) {
        measure_handler(NULL);
        exit(0);
    }
    waitpid(child, NULL, 0);
}

/* Fills buffers, starts a thread and ends, all without a free descriptor. */
UNTRACED void uses_up_descriptors(void)
{
    struct rlimit few = {32, 32};
    pthread_t thread;
    int opened = 0;

    setrlimit(RLIMIT_NOFILE, &few);
    while (dup(STDIN_FILENO) >= 0)
        opened++;
    call_often(NULL);
    pthread_create(&thread, NULL, call_often, NULL);
    pthread_join(thread, NULL);
    printf("stdin is %s, opened %d\n", fcntl(STDIN_FILENO, F_GETFD) < 0 ? "closed" : "open",
           opened);
}

static pthread_barrier_t everyone;

UNTRACED void *meet(void *unused)
{
    b();
    pthread_barrier_wait(&everyone);
    return unused;
}

/* Prints how often its threads went to sleep. */
UNTRACED void starts_many_threads(void)
{
    static pthread_t threads[150];
    const size_t count = sizeof threads / sizeof *threads;
    struct rusage usage;

    pthread_barrier_init(&everyone, NULL, count);
    for (size_t i = 0; i < count; i++)
        pthread_create(&threads[i], NULL, meet, NULL);
    for (size_t i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    getrusage(RUSAGE_SELF, &usage);
    printf("%ld\n", usage.ru_nvcsw);
}

UNTRACED void looks_for_company(void)
{
    DIR *tasks = opendir("/proc/self/task");
    int threads = 0;
    sigset_t pending;

    a();
    for (const struct dirent *entry; (entry = readdir(tasks)) != NULL;)
        threads += entry->d_name[0] != '.';
    closedir(tasks);
    sigpending(&pending);
    printf("%d threads, SIGCHLD %d, ", threads, sigismember(&pending, SIGCHLD));
    printf("a child %d\n", waitpid(-1, NULL, WNOHANG | __WALL) != -1);
}

/* Prints how many children it finds after it has forked three. */
UNTRACED void counts_children(void)
{
    int count = 0;

    for (int i = 0; i < 3; i++) {
        if (fork() == 0) {
            a();
            _exit(0);
        }
    }
    while (wait(NULL) > 0)
        count++;
    printf("%d children\n", count);
}

UNTRACED void say_caught(int number)
{
    (void)number;
    if (write(STDOUT_FILENO, "caught\n", 7) < 0)
        _exit(1);
}

UNTRACED void raise_a_signal(void)
{
    raise(SIGUSR1);
}

UNTRACED void loads_a_library_last(void)
{
    signal(SIGUSR1, say_caught);
    atexit(raise_a_signal);
    if (dlopen(arguments[2], RTLD_NOW) == NULL)
        exit(1);
}

/* Runs the rest of its arguments with SIGCHLD blocked, as a reaper of orphans or not. */
UNTRACED void prepares(void)
{
    sigset_t child;

    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child, NULL);
    prctl(PR_SET_CHILD_SUBREAPER, asks_for("reaper"));
    execvp(arguments[3], arguments + 3);
}

UNTRACED void *name_itself(void *name)
{
    b();
    if (strcmp((const char *)name, "by prctl") == 0)
        prctl(PR_SET_NAME, name);
    else if (*(const char *)name != '\0')
        pthread_setname_np(pthread_self(), (const char *)name);
    pthread_barrier_wait(&everyone);
    if (asks_for("kill"))
        pause();
    return NULL;
}

UNTRACED void names_threads(void)
{
    static const char *const names[] = {"reader", "", "", "by prctl"};
    pthread_t threads[4];

    pthread_barrier_init(&everyone, NULL, 2);
    for (int i = 0; i < 4; i++) {
        pthread_create(&threads[i], NULL, name_itself, (void *)names[i]);
        if (i == 1)
            pthread_setname_np(threads[i], "by its maker");
        pthread_barrier_wait(&everyone);
    }
    if (asks_for("kill"))
        raise(SIGKILL);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {{"leaves-timers", leaves_timers},
                                                {"measures-its-stack", measures_its_stack},
                                                {"uses-up-descriptors", uses_up_descriptors},
                                                {"starts-many-threads", starts_many_threads},
                                                {"looks-for-company", looks_for_company},
                                                {"counts-children", counts_children},
                                                {"loads-a-library-last", loads_a_library_last},
                                                {"prepares", prepares},
                                                {"names-threads", names_threads},
                                                {NULL, NULL}};

    (void)argc;
    return play(argv, scenarios);
}
