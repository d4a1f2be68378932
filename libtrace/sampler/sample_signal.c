#include "libtrace/sampler/sample_signal.h"

#include "libtrace/adapter.h"
#include "libtrace/sampler/sample_timer.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>

#define WRAPPED(X) X(sigaction) X(signal) X(__sysv_signal) X(sigprocmask) X(pthread_sigmask)
#define DECLARE(name) static __typeof__(name) *real_##name;
WRAPPED(DECLARE)

#define REAL(name) (real_##name != NULL ? real_##name : (__typeof__(name) *)dlsym(RTLD_NEXT, #name))

static bool (*take_sample)(const siginfo_t *info, void *context);

/* The action that the program has asked for. A change goes to the other slot, so that a handler on
 * another thread sees a whole action. */
static struct sigaction program_actions[2];
static unsigned current_action;

static TPROF_THREAD_LOCAL bool is_in_handler, seems_blocked;

static struct sigaction program_action(void)
{
    return program_actions[__atomic_load_n(&current_action, __ATOMIC_ACQUIRE)];
}

static void set_program_action(const struct sigaction *action)
{
    unsigned other = !__atomic_load_n(&current_action, __ATOMIC_ACQUIRE);

    program_actions[other] = *action;
    __atomic_store_n(&current_action, other, __ATOMIC_RELEASE);
}

static bool has_handler(struct sigaction action)
{
    return action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN;
}

static void pass_to_program(int number, siginfo_t *info, void *context)
{
    struct sigaction action = program_action();
    sigset_t mask = ((const ucontext_t *)context)->uc_sigmask;

    if (!has_handler(action))
        return;
    if (action.sa_flags & SA_RESETHAND)
        set_program_action(&(struct sigaction){.sa_handler = SIG_DFL});
    sigorset(&mask, &mask, &action.sa_mask);
    if (!(action.sa_flags & SA_NODEFER))
        sigaddset(&mask, number);
    REAL(pthread_sigmask)(SIG_SETMASK, &mask, NULL);
    if (action.sa_flags & SA_SIGINFO)
        action.sa_sigaction(number, info, context);
    else
        action.sa_handler(number);
}

static void handle(int number, siginfo_t *info, void *context)
{
    int saved = errno;

    is_in_handler = true;

    bool is_sample = take_sample(info, context);

    is_in_handler = false;
    errno = saved;
    if (!is_sample)
        pass_to_program(number, info, context);
}

void sample_signal_install(bool (*take)(const siginfo_t *info, void *context))
{
    struct sigaction action = {.sa_sigaction = handle,
                               .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};

    /* dlsym is not safe in a signal handler or in the child of vfork. */
#define FIND(name) real_##name = REAL(name);
    WRAPPED(FIND)
    sigfillset(&action.sa_mask);
    take_sample = take;
    real_sigaction(SAMPLE_SIGNAL, &action, &program_actions[current_action]);
}

void sample_signal_unblock(void)
{
    sigset_t ours, before;

    sigemptyset(&ours);
    sigaddset(&ours, SAMPLE_SIGNAL);
    if (!is_in_handler && REAL(pthread_sigmask)(SIG_UNBLOCK, &ours, &before) == 0)
        seems_blocked |= sigismember(&before, SAMPLE_SIGNAL) == 1;
}

bool sample_signal_is_ours(void)
{
    struct sigaction action;

    return REAL(sigaction)(SAMPLE_SIGNAL, NULL, &action) == 0 && action.sa_sigaction == handle;
}

static bool is_shared(int number)
{
    return number == SAMPLE_SIGNAL && take_sample != NULL && !tprof_in_vfork_child();
}

TPROF_EXPORT int sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    if (!is_shared(number))
        return REAL(sigaction)(number, action, old);

    struct sigaction before = program_action();

    if (action != NULL)
        set_program_action(action);
    if (old != NULL)
        *old = before;
    return 0;
}

static sighandler_t set_program_handler(sighandler_t handler, int flags)
{
    sighandler_t before = program_action().sa_handler;

    set_program_action(&(struct sigaction){.sa_handler = handler, .sa_flags = flags});
    return before;
}

TPROF_EXPORT sighandler_t signal(int number, sighandler_t handler)
{
    return is_shared(number) ? set_program_handler(handler, SA_RESTART)
                             : REAL(signal)(number, handler);
}

/* A program that is compiled as strict ISO C calls this for `signal`. */
TPROF_EXPORT sighandler_t __sysv_signal(int number, sighandler_t handler)
{
    return is_shared(number) ? set_program_handler(handler, SA_RESETHAND | SA_NODEFER)
                             : REAL(__sysv_signal)(number, handler);
}

/* A blocked sample signal would show the wrong place later, end a ppoll or sigsuspend early, or
 * turn up in sigwait. So it is really blocked only for a program with a handler of its own. */
static int change_mask(__typeof__(sigprocmask) *real, int how, const sigset_t *set, sigset_t *old)
{
    if (is_in_handler || take_sample == NULL)
        return real(how, set, old);

    bool is_named = set != NULL && sigismember(set, SAMPLE_SIGNAL) == 1;
    bool stays_unblocked = is_named && how != SIG_UNBLOCK && !has_handler(program_action());
    sigset_t without_ours;

    if (stays_unblocked) {
        without_ours = *set;
        sigdelset(&without_ours, SAMPLE_SIGNAL);
    }

    int result = real(how, stays_unblocked ? &without_ours : set, old);

    if (result != 0)
        return result;
    if (old != NULL && seems_blocked)
        sigaddset(old, SAMPLE_SIGNAL);
    if (is_named || (set != NULL && how == SIG_SETMASK))
        seems_blocked = stays_unblocked;
    return 0;
}

TPROF_EXPORT int sigprocmask(int how, const sigset_t *set, sigset_t *old)
{
    return change_mask(REAL(sigprocmask), how, set, old);
}

TPROF_EXPORT int pthread_sigmask(int how, const sigset_t *set, sigset_t *old)
{
    return change_mask(REAL(pthread_sigmask), how, set, old);
}
