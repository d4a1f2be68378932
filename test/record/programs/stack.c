/* Calls that do not simply return, and threads that do not simply end. */
#include "common.h"

#include <setjmp.h>
#include <sys/time.h>
#include <ucontext.h>

LEAF(leaf)

/* This function's frame is larger than the frames that a jump has left, so the stack pointer alone
 * does not show that they are gone. */
TRACED void afterwards(void)
{
    char room[2048];

    __asm__ volatile("" : : "r"(room) : "memory");
}

static jmp_buf target;

TRACED void third(void)
{
#ifdef __cplusplus
    if (asks_for("throw"))
        throw 1;
#endif
    if (!asks_for("return"))
        longjmp(target, 1);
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

TRACED void catcher(void)
{
    static long round;

    for (round = strtol(arguments[3], NULL, 10); round > 0; round--) {
#ifdef __cplusplus
        try {
            if (setjmp(target) == 0)
                first();
        } catch (int) {
            WORK();
        }
#else
        if (setjmp(target) == 0)
            first();
#endif
        afterwards();
    }
}

static ucontext_t contexts[2];

TRACED void pong(void)
{
    swapcontext(&contexts[1], &contexts[0]);
    WORK();
}

TRACED void ping(void)
{
    swapcontext(&contexts[0], &contexts[1]);
    WORK();
}

TRACED void coroutine(void)
{
    for (;;)
        pong();
}

UNTRACED void swaps(void)
{
    static char other_stack[1 << 16];

    getcontext(&contexts[1]);
    contexts[1].uc_stack.ss_sp = other_stack;
    contexts[1].uc_stack.ss_size = sizeof other_stack;
    makecontext(&contexts[1], coroutine, 0);
    for (int i = 0; i < 1000; i++)
        ping();
}

#define INTERRUPTIONS 100

static const struct itimerval never = {{0, 0}, {0, 0}};
static volatile sig_atomic_t handled;
static sigjmp_buf out_of_handler;

TRACED void handler(int number)
{
    (void)number;
    handled = handled + 1;
    /* Where a signal takes longer than the timer's interval, only the handler gets to run. */
    if (handled == INTERRUPTIONS)
        setitimer(ITIMER_REAL, &never, NULL);
    if (asks_for("jump"))
        siglongjmp(out_of_handler, 1);
}

/* The thread does little but record, so most signals arrive inside the recorder. */
UNTRACED void is_interrupted(void)
{
    static char signal_stack[1 << 16];
    static long calls;
    stack_t stack = {signal_stack, 0, sizeof signal_stack};
    struct itimerval often = {{0, 20}, {0, 20}};
    struct sigaction action;

    memset(&action, 0, sizeof action);
    action.sa_handler = handler;
    action.sa_flags = SA_ONSTACK;
    sigaltstack(&stack, NULL);
    sigaction(SIGALRM, &action, NULL);
    leaf();
    /* A jump that unblocked the signal itself would let handlers pile up on the signal stack. */
    if (sigsetjmp(out_of_handler, 0) == 0)
        setitimer(ITIMER_REAL, &often, NULL);
    sigprocmask(SIG_SETMASK, &action.sa_mask, NULL);
    for (; handled < INTERRUPTIONS; calls++)
        leaf();
    signal(SIGALRM, SIG_IGN);
    afterwards();
    fprintf(stderr, "counts %ld %d\n", calls + 1, (int)handled);
}

TRACED void descend(long depth)
{
    if (depth > 1)
        descend(depth - 1);
    WORK();
}

UNTRACED void *descend_from_top(void *unused)
{
    descend(strtol(arguments[2], NULL, 10));
    return unused;
}

UNTRACED void recurses(void)
{
    pthread_attr_t roomy;
    pthread_t thread;

    pthread_attr_init(&roomy);
    pthread_attr_setstacksize(&roomy, 64 << 20);
    pthread_create(&thread, &roomy, descend_from_top, NULL);
    pthread_join(thread, NULL);
}

static pthread_key_t key;
static int has_started;

TRACED void destructor(void *unused)
{
    (void)unused;
    leaf();
}

TRACED void *worker(void *way)
{
    pthread_setspecific(key, &key);
    __atomic_store_n(&has_started, 1, __ATOMIC_RELEASE);
    if (strcmp((const char *)way, "exit") == 0)
        pthread_exit(NULL);
    while (strcmp((const char *)way, "return") != 0) {
        afterwards();
        usleep(1000);
    }
    return NULL;
}

UNTRACED pthread_t start_worker(const char *way)
{
    pthread_t thread;

    __atomic_store_n(&has_started, 0, __ATOMIC_RELEASE);
    pthread_create(&thread, NULL, worker, (void *)way);
    while (!__atomic_load_n(&has_started, __ATOMIC_ACQUIRE))
        usleep(20);
    return thread;
}

UNTRACED void ends_threads(void)
{
    pthread_key_create(&key, destructor);
    for (int i = 0; i < 40; i++)
        pthread_join(start_worker("return"), NULL);
    pthread_join(start_worker("exit"), NULL);

    pthread_t cancelled = start_worker("loop");

    pthread_cancel(cancelled);
    pthread_join(cancelled, NULL);
    pthread_detach(start_worker("loop"));
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        {"catches", catcher},           {"swaps", swaps},
        {"recurses", recurses},         {"is-interrupted", is_interrupted},
        {"ends-threads", ends_threads}, {NULL, NULL}};

    (void)argc;
    return play(argv, scenarios);
}
