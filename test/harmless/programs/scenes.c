/* `scenes NAME [ARGUMENT]` does one thing that a sampler could disturb, and prints what it saw. */
#include "../../samples/programs/spin.h"

#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#define PAGE 4096
#define STATUS "grep -E '^Sig(Blk|Pnd|Ign)' /proc/self/status"

static const char *argument;
static sem_t arrived;
static volatile int is_done, spinner;

static KEPT void work(double seconds)
{
    SPIN_FOR(seconds);
}

static sigset_t all_signals(void)
{
    sigset_t set;

    sigfillset(&set);
    return set;
}

static sigset_t only_urgent(void)
{
    sigset_t set;

    sigemptyset(&set);
    sigaddset(&set, SIGURG);
    return set;
}

static void block(sigset_t set)
{
    pthread_sigmask(SIG_BLOCK, &set, NULL);
}

static void *print_blocked(void *label)
{
    sigset_t now;

    pthread_sigmask(SIG_BLOCK, NULL, &now);
    printf("%s %d\n", (char *)label, sigismember(&now, SIGURG));
    return NULL;
}

static pthread_t start(void *(*routine)(void *), void *data)
{
    pthread_t thread;

    pthread_create(&thread, NULL, routine, data);
    return thread;
}

/* Stacks */

static char *guarded(size_t size)
{
    char *pages = mmap(NULL, PAGE + size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);

    mprotect(pages, PAGE, PROT_NONE);
    return pages + PAGE;
}

static stack_t use_alternate_stack(size_t size)
{
    stack_t stack = {.ss_sp = guarded(size), .ss_size = size}, old;

    if (sigaltstack(&stack, &old) != 0)
        exit(1);
    printf("had none %d\n", old.ss_flags == SS_DISABLE && old.ss_sp == NULL);
    return stack;
}

static void tiny_alternate_stack(void)
{
    work(0.02);
    use_alternate_stack(2048);
    work(0.1);
}

static void work_in_handler(int number)
{
    stack_t now;

    sigaltstack(NULL, &now);
    is_done = now.ss_flags == SS_ONSTACK;
    work(0.05);
}

/* The stack has room for one signal, but not for two. */
static void tight_alternate_stack(void)
{
    struct sigaction action = {.sa_handler = work_in_handler, .sa_flags = SA_ONSTACK};
    stack_t stack, now;

    sigaction(SIGUSR1, &action, NULL);
    stack = use_alternate_stack(getauxval(AT_MINSIGSTKSZ) + 1500);
    work(0.1);
    raise(SIGUSR1);
    sigaction(SIGUSR1, NULL, &action);
    printf("on it %d, masked %d\n", is_done, sigismember(&action.sa_mask, SIGURG));
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, &now);
    printf("own %d\n", now.ss_sp == stack.ss_sp);
    munmap(stack.ss_sp, stack.ss_size);
    sigaltstack(NULL, &now);
    printf("disabled %d\n", now.ss_flags == SS_DISABLE);
    work(0.1);
}

static void work_briefly(void)
{
    work(0.1);
}

static void call_from_new_sites(void)
{
    int fd = open("written", O_CREAT | O_WRONLY, 0644);

    is_done = write(fd, "x", 1) == 1 && close(fd) == 0;
}

static void run_on_stack(void (*routine)(void), size_t size)
{
    ucontext_t back, coroutine;

    getcontext(&coroutine);
    coroutine.uc_stack = (stack_t){.ss_sp = guarded(size), .ss_size = size};
    coroutine.uc_link = &back;
    makecontext(&coroutine, routine, 0);
    swapcontext(&back, &coroutine);
}

static void *run_coroutine(void *unused)
{
    run_on_stack(work_briefly, 768);
    return NULL;
}

static void coroutines(void)
{
    run_coroutine(NULL);
    pthread_join(start(run_coroutine, NULL), NULL);
    puts("done");
}

/* Prints how much of a stack the first calls from some sites have used. */
static void stack_for_sites(void)
{
    size_t size = 16 * PAGE, untouched = 0;
    ucontext_t back, coroutine;
    char *stack = memset(guarded(size), 'u', size);

    for (int i = 0; i < 20; i++) {
        int fd = open("first", O_CREAT | O_WRONLY, 0644);

        is_done = write(fd, "x", 1) == 1 && close(fd) == 0;
    }
    getcontext(&coroutine);
    coroutine.uc_stack = (stack_t){.ss_sp = stack, .ss_size = size};
    coroutine.uc_link = &back;
    makecontext(&coroutine, call_from_new_sites, 0);
    swapcontext(&back, &coroutine);
    while (stack[untouched] == 'u')
        untouched++;
    printf("%zu\n", size - untouched);
}

/* The signal itself */

static void post(int number)
{
    sem_post(&arrived);
}

static void *spin(void *unused)
{
    spinner = (int)syscall(SYS_gettid);
    while (!is_done)
        SPIN(1000);
    return NULL;
}

/* Signals a thread that was already busy before the handler came, as a runtime preempts one. */
static void preemption(void)
{
    pthread_t thread = start(spin, NULL);
    int count = 0;

    work(0.02);
    while (spinner == 0)
        continue;
    sem_init(&arrived, 0, 0);
    signal(SIGURG, post);
    for (time_t end = time(NULL) + 2; count < 3000 && time(NULL) < end; count++) {
        SPIN(3000);
        syscall(SYS_tgkill, getpid(), spinner, SIGURG);
        if (sem_timedwait(&arrived, &(struct timespec){.tv_sec = time(NULL) + 10}) != 0)
            exit(1);
    }
    work(0.02);
    is_done = 1;
    pthread_join(thread, NULL);
    printf("all arrived, and no more %d\n", sem_trywait(&arrived) != 0);
}

static void report_fatal(int number, siginfo_t *info, void *context)
{
    printf("caught %d from myself %d\n", number, info->si_pid == getpid());
}

/* One handler for every signal, as PETSc has it. */
static void catch_all(void)
{
    struct sigaction action = {.sa_sigaction = report_fatal, .sa_flags = SA_SIGINFO}, old;

    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGURG, &action, &old);
    printf("default %d\n", old.sa_handler == SIG_DFL);
    work(0.2);
    if (argument != NULL)
        kill(getpid(), SIGURG);
    sigaction(SIGURG, NULL, &old);
    printf("own %d\n", old.sa_sigaction == report_fatal);
}

static void *wait_for_two(void *unused)
{
    sigset_t all = all_signals();
    siginfo_t info;

    for (int i = 0; i < 2; i++) {
        int number = sigtimedwait(&all, &info, &(struct timespec){.tv_sec = 10});

        printf("got %d from myself %d\n", number, info.si_pid == getpid());
        is_done++;
    }
    return NULL;
}

static void signal_thread(void)
{
    block(all_signals());

    pthread_t waiter = start(wait_for_two, NULL);

    for (int i = 0; i < 2; i++) {
        work(0.05);
        kill(getpid(), SIGURG);
        while (is_done == i)
            usleep(1000);
    }
    pthread_join(waiter, NULL);
}

static void descriptor(void)
{
    sigset_t set = argument != NULL ? all_signals() : only_urgent();
    struct signalfd_siginfo info = {0};

    block(set);

    int fd = signalfd(-1, &set, SFD_NONBLOCK);

    work(0.05);
    printf("nothing %d\n", read(fd, &info, sizeof info) < 0);
    raise(SIGURG);
    work(0.05);
    printf("got %d\n", read(fd, &info, sizeof info) > 0 ? (int)info.ssi_signo : 0);
    printf("nothing %d\n", read(fd, &info, sizeof info) < 0);
}

static void block_all(int number)
{
    block(all_signals());
}

static void *work_blocked(void *label)
{
    work(0.1);
    return print_blocked(label);
}

static void masks(void)
{
    sigjmp_buf back;

    signal(SIGUSR1, block_all);
    raise(SIGUSR1);
    print_blocked("after a handler");
    if (sigsetjmp(back, 1) == 0) {
        block(all_signals());
        pthread_join(start(work_blocked, "in a thread"), NULL);
        work_blocked("in main");
        siglongjmp(back, 1);
    }
    print_blocked("after a jump");
}

/* The children are untraced, and the shell passes its mask on through exec. */
static void children(void)
{
    char *command[] = {"bash", "-c", "exec " STATUS, NULL}, line[100];
    pid_t child;

    unsetenv("LD_PRELOAD");
    signal(SIGURG, SIG_IGN);
    block(all_signals());
    work(0.1);
    posix_spawnp(&child, "bash", NULL, NULL, command, environ);
    waitpid(child, NULL, 0);
    if (system("exec " STATUS) != 0)
        exit(1);

    FILE *pipe = popen("exec " STATUS, "r");

    while (fgets(line, sizeof line, pipe) != NULL)
        fputs(line, stdout);
    pclose(pipe);
    if (fork() == 0)
        _exit(execvp("bash", command));
    wait(NULL);
    if (vfork() == 0) { /* NOLINT(clang-analyzer-security.insecureAPI.vfork) */
        execvp("bash", command);
        _exit(1);
    }
    wait(NULL);
    execl("/missing", "missing", NULL);
    work(0.1);
    execvp("bash", command);
}

static void direct_call(void)
{
    struct {
        void (*handler)(int);
        unsigned long rest[3];
    } ignore = {SIG_IGN};

    syscall(SYS_rt_sigaction, SIGURG, &ignore, NULL, 8);
    work(0.05);
    puts("done");
}

/* Other things */

static void descriptors(void)
{
    work(0.2);
    for (int fd = 3; fd < 200; fd++)
        if (fcntl(fd, F_GETFD) >= 0)
            printf("open %d\n", fd);
    puts("done");
}

static void *nothing(void *unused)
{
    return NULL;
}

static void many_threads(void)
{
    for (int i = atoi(argument); i > 0; i--)
        pthread_join(start(nothing, NULL), NULL);
    pthread_join(start(work_blocked, "the last"), NULL);
}

static void await_debugger(void)
{
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
    puts("ready");
    for (int naps = 0; !is_done && naps < 6000; naps++)
        usleep(10000);
    work(0.1);
}

static void compute(void)
{
    work(atof(argument));
    puts("done");
}

int main(int argc, char **argv)
{
#define SCENE(name)                                                                                \
    {                                                                                              \
#name, name                                                                                \
    }
    static const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {SCENE(tiny_alternate_stack),
                  SCENE(tight_alternate_stack),
                  SCENE(coroutines),
                  SCENE(stack_for_sites),
                  SCENE(preemption),
                  SCENE(catch_all),
                  SCENE(signal_thread),
                  SCENE(descriptor),
                  SCENE(masks),
                  SCENE(children),
                  SCENE(direct_call),
                  SCENE(descriptors),
                  SCENE(many_threads),
                  SCENE(await_debugger),
                  SCENE(compute)};

    setvbuf(stdout, NULL, _IOLBF, 0);
    argument = argv[2];
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        if (strcmp(argv[1], scenes[i].name) == 0) {
            scenes[i].play();
            return 0;
        }
    }
    return 2;
}
