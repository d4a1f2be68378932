/* `scenes NAME [ARGUMENT]` does one thing that a sampler could disturb, and prints what it saw. */
#include "../../samples/programs/spin.h"

#include <fcntl.h>
#include <poll.h>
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
#include <sys/time.h>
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

static void print_stack_used(void (*routine)(void))
{
    size_t size = 16 * PAGE, untouched = 0;
    ucontext_t back, coroutine;
    char *stack = memset(guarded(size), 'u', size);

    getcontext(&coroutine);
    coroutine.uc_stack = (stack_t){.ss_sp = stack, .ss_size = size};
    coroutine.uc_link = &back;
    makecontext(&coroutine, routine, 0);
    swapcontext(&back, &coroutine);
    while (stack[untouched] == 'u')
        untouched++;
    printf("%zu\n", size - untouched);
}

static void stack_for_sites(void)
{
    for (int i = 0; i < 20; i++) {
        int fd = open("first", O_CREAT | O_WRONLY, 0644);

        is_done = write(fd, "x", 1) == 1 && close(fd) == 0;
    }
    print_stack_used(call_from_new_sites);
}

static void nap(void)
{
    usleep(20000);
}

static void stack_for_wait(void)
{
    print_stack_used(nap);
}

static void use_much_stack(int number)
{
    volatile char frame[1500000];

    for (size_t i = sizeof frame; i-- > 0;)
        frame[i] = 1;
    puts("handled");
}

static void *raise_signal(void *unused)
{
    raise(SIGUSR1);
    return NULL;
}

static void large_handler(void)
{
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = use_much_stack, .sa_flags = SA_ONSTACK},
              NULL);
    work(0.1);
    raise_signal(NULL);
    if (argument != NULL)
        pthread_join(start(raise_signal, NULL), NULL);
}

/* Handlers, jumps and cancellation */

static sigjmp_buf way_out;

static void jump_out(int number)
{
    siglongjmp(way_out, 1);
}

static void look_for_signals(int number)
{
    sigset_t none, all = all_signals();

    sigemptyset(&none);
    work(0.03);
    printf("ppoll %d\n", ppoll(NULL, 0, &(struct timespec){.tv_nsec = 1000000}, &none));
    work(0.03);
    printf("waiting %d\n", sigtimedwait(&all, NULL, &(struct timespec){0}));
    print_blocked("blocked");
}

static void full_handler_mask(void)
{
    struct sigaction action = {.sa_handler = look_for_signals, .sa_mask = all_signals()};

    sigaction(SIGUSR1, &action, NULL);
    raise(SIGUSR1);
    sigaction(SIGUSR1, NULL, &action);
    printf("in its mask %d\n", sigismember(&action.sa_mask, SIGURG));
    action.sa_handler = jump_out;
    sigaction(SIGUSR1, &action, NULL);
    if (sigsetjmp(way_out, 0) == 0)
        raise(SIGUSR1);
    look_for_signals(0);
}

static void say_urgent(int number)
{
    (void)!write(STDOUT_FILENO, "urgent\n", strlen("urgent\n"));
}

static void raise_urgent(int number)
{
    raise(SIGURG);
    puts("raised");
}

static void handler_mask_after_loan(void)
{
    sigset_t mask = strcmp(argument, "all") == 0 ? all_signals() : only_urgent();

    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = raise_urgent, .sa_mask = mask}, NULL);
    signal(SIGURG, say_urgent);
    print_blocked("blocked");
    raise(SIGUSR1);
}

static void spin_and_jump_out(int number)
{
    SPIN_FOR(0.02);
    jump_out(number);
}

/* A sample is waiting at the jump, and does not fit on the stack beside the handler. */
static void jump_off_alternate_stack(void)
{
    struct sigaction action = {.sa_handler = spin_and_jump_out,
                               .sa_flags = SA_ONSTACK | SA_NODEFER};

    use_alternate_stack(getauxval(AT_MINSIGSTKSZ) + 1500);
    sigaction(SIGUSR1, &action, NULL);
    for (volatile int saves_mask = 1; saves_mask >= 0; saves_mask--)
        if (sigsetjmp(way_out, saves_mask) == 0)
            raise(SIGUSR1);
    work(0.2);
}

static void blocked_directly(void)
{
    sigset_t all = all_signals();

    syscall(SYS_rt_sigprocmask, SIG_BLOCK, &all, NULL, 8);
    work(0.2);
}

/* The alarms come about when the sleeps end, so some find tprof at work. */
static void jumps_after_waits(void)
{
    signal(SIGALRM, jump_out);
    for (volatile int i = 0; i < 150; i++) {
        if (sigsetjmp(way_out, 1) == 0) {
            setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 5000 + 2 * i}, NULL);
            usleep(5000);
            for (;;)
                SPIN(1000);
        }
    }
    call_from_new_sites();
    work(0.1);
}

static void *spin_until_cancelled(void *unused)
{
    pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL); /* NOLINT(cert-pos47-c) */
    sem_post(&arrived);
    for (;;)
        SPIN(1000);
}

/* A cancellation seldom falls into a sample, so this also prints whether one could. */
static void cancellations(void)
{
    struct {
        void (*handler)(int);
        unsigned long flags, restorer, mask;
    } action;

    syscall(SYS_rt_sigaction, SIGURG, NULL, &action, 8);
    printf("safe %d\n", action.handler == SIG_DFL || (action.mask >> (__SIGRTMIN - 1) & 1));
    sem_init(&arrived, 0, 0);
    for (int i = 0; i < 100; i++) {
        pthread_t thread = start(spin_until_cancelled, NULL);

        sem_wait(&arrived);
        usleep(1000 + 30 * i);
        pthread_cancel(thread);
        if (pthread_timedjoin_np(thread, NULL, &(struct timespec){.tv_sec = time(NULL) + 20}) != 0)
            _exit(1);
    }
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

static void *nap_often(void *unused)
{
    for (int i = 0; i < 40; i++)
        usleep(5000);
    return NULL;
}

static void sleeping_thread(void)
{
    pthread_join(start(nap_often, NULL), NULL);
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
                  SCENE(stack_for_wait),
                  SCENE(large_handler),
                  SCENE(full_handler_mask),
                  SCENE(handler_mask_after_loan),
                  SCENE(jump_off_alternate_stack),
                  SCENE(blocked_directly),
                  SCENE(jumps_after_waits),
                  SCENE(cancellations),
                  SCENE(sleeping_thread),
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
