/* The wrappers of the functions that set signal handlers, masks and stacks. They hide from the
 * program that the sampler has borrowed a signal, and do nothing else. */
#include "common/base/libc_version.h"
#include "libtrace/adapter.h"
#include "libtrace/record/signal_loan.h"
#include "libtrace/record/wrap.h"

/* Some of these are obsolete, but programs still call them. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
sighandler_t bsd_signal(int number, sighandler_t handler);

DECLARE_REAL(sigprocmask)
DECLARE_REAL(pthread_sigmask)

TPROF_EXPORT int sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    return loan_change_action(number, action, old);
}

TPROF_EXPORT int sigprocmask(int how, const sigset_t *set, sigset_t *old)
{
    return loan_change_mask(REAL(sigprocmask), how, set, old);
}

TPROF_EXPORT int pthread_sigmask(int how, const sigset_t *set, sigset_t *old)
{
    return loan_change_mask(REAL(pthread_sigmask), how, set, old);
}

TPROF_EXPORT int sigaltstack(const stack_t *stack, stack_t *old)
{
    return loan_change_stack(stack, old);
}

static sighandler_t set_handler(int number, sighandler_t handler, int flags)
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = flags};

    return loan_change_action(number, &action, &action) == 0 ? action.sa_handler : SIG_ERR;
}

/* Declares a wrapper whose name a library may use for something else. */
#define FOR_LIBC(name)                                                                             \
    DECLARE_REAL(name)                                                                             \
    TPROF_EXPORT __typeof__(name) versioned_##name;                                                \
    EXPORT_FOR_LIBC(name)

#define SET_HANDLER(name, flags)                                                                   \
    FOR_LIBC(name)                                                                                 \
    sighandler_t versioned_##name(int number, sighandler_t handler)                                \
    {                                                                                              \
        return loan_hides_action(number) && handler != SIG_ERR                                     \
                   ? set_handler(number, handler, flags)                                           \
                   : REAL(name)(number, handler);                                                  \
    }

SET_HANDLER(signal, SA_RESTART)
SET_HANDLER(bsd_signal, SA_RESTART)
SET_HANDLER(ssignal, SA_RESTART)
SET_HANDLER(sysv_signal, SA_RESETHAND | SA_NODEFER)
/* A program that is compiled as strict ISO C calls this for `signal`. */
SET_HANDLER(__sysv_signal, SA_RESETHAND | SA_NODEFER)

static void end_loan_of(int number)
{
    if (number == TPROF_BORROWED_SIGNAL)
        loan_end("the program uses SIGURG");
}

FOR_LIBC(sigset)
sighandler_t versioned_sigset(int number, sighandler_t handler)
{
    end_loan_of(number);
    return REAL(sigset)(number, handler);
}

FOR_LIBC(sighold)
int versioned_sighold(int number)
{
    end_loan_of(number);
    return REAL(sighold)(number);
}

FOR_LIBC(sigignore)
int versioned_sigignore(int number)
{
    end_loan_of(number);
    return REAL(sigignore)(number);
}
