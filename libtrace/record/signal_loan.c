#include "libtrace/record/signal_loan.h"

#include "common/base/sys.h"
#include "libtrace/record/false_mask.h"
#include "libtrace/record/handler_masks.h"
#include "libtrace/record/lock.h"
#include "libtrace/record/module_search.h"
#include "libtrace/record/recorder.h"
#include "libtrace/record/sanitizer.h"
#include "libtrace/record/signal_mask.h"
#include "libtrace/record/signal_stack.h"
#include "libtrace/record/wrap.h"

#include <string.h>
#include <ucontext.h>

#define LENT TPROF_BORROWED_SIGNAL

#define HAS_HANDLER "the program has a handler for SIGURG"
#define BLOCKS "the program blocks SIGURG"
#define SMALL_STACK "the program has an alternate signal stack that is too small for a sample"

DECLARE_REAL(sigaction)
DECLARE_REAL(sigaltstack)

static enum {
    NOT_LENT,
    LENT_OUT,
    RETURNED
} state;
static const struct tprof_borrower *borrower;
static long ending_pid; /* the process in which a thread is ending the loan */

/* A change goes to the other slot, so that a handler on another thread sees a whole action. */
static struct sigaction program_actions[2];
static unsigned current_action;

/* Masks */

static void correct_mask_if_returned(void)
{
    if (LOAD(state) == RETURNED) {
        false_mask_realise();
        false_mask_end();
    }
}

int loan_change_mask(__typeof__(sigprocmask) *real, int how, const sigset_t *set, sigset_t *old)
{
    if (LOAD(state) == LENT_OUT && !false_mask_would_break(how, set))
        return false_mask_change(real, how, set, old);
    loan_end(BLOCKS);
    correct_mask_if_returned();
    return real(how, set, old);
}

/* Our handlers */

static const struct sigaction *program_action(void)
{
    return &program_actions[LOAD(current_action)];
}

static bool seems_blocked(const ucontext_t *context)
{
    return false_mask_hides(&context->uc_sigmask);
}

/* The kernel delivers the signal anew, as the program has asked, once our handler has returned. It
 * accepts another sender's details only from a thread that names itself. */
static void send_again(siginfo_t *info, ucontext_t *context)
{
    bool is_blocked = seems_blocked(context);
    long thread = SYS(gettid, 0);

    signals_block();
    if (is_blocked)
        sigaddset(&context->uc_sigmask, LENT);
    if (is_blocked && info->si_code != SI_TKILL)
        SYS(rt_sigqueueinfo, thread, LENT, info);
    else
        SYS(rt_tgsigqueueinfo, SYS(getpid, 0), thread, LENT, info);
}

struct arrival {
    siginfo_t *info;
    ucontext_t *context;
};

static void receive(void *argument)
{
    const struct arrival *arrival = argument;
    int saved = errno;

    if (!borrower->take(arrival->info, arrival->context) &&
        (is_handled(program_action()) || seems_blocked(arrival->context))) {
        loan_end("the program has received SIGURG");
        send_again(arrival->info, arrival->context);
    }
    errno = saved;
}

static void handle_during_loan(int number, siginfo_t *info, void *context)
{
    (void)number;
    signal_stack_call(receive, &(struct arrival){info, context});
}

static void handle_after_loan(int number, siginfo_t *info, void *context)
{
    const struct sigaction *action = program_action();

    if (seems_blocked(context))
        send_again(info, context);
    else if (is_handled(action) && (action->sa_flags & SA_SIGINFO))
        action->sa_sigaction(number, info, context);
    else if (is_handled(action))
        action->sa_handler(number);
}

static bool is_ours(const struct sigaction *action)
{
    return action->sa_sigaction == handle_during_loan || action->sa_sigaction == handle_after_loan;
}

/* Actions */

/* Gives the kernel what stands for the program's action in the present state. */
static void install_action(void)
{
    struct sigaction action = *program_action();

    if (LOAD(state) == LENT_OUT || false_mask_was_used()) {
        action.sa_flags = (is_handled(&action) ? action.sa_flags : SA_RESTART) | SA_SIGINFO;
        action.sa_sigaction = handle_after_loan;
    }
    if (LOAD(state) == LENT_OUT) {
        action.sa_flags = (action.sa_flags & SA_RESTART) | SA_SIGINFO | SA_ONSTACK;
        action.sa_sigaction = handle_during_loan;
        /* sigfillset leaves out the signal of pthread_cancel, which would unwind the handler. */
        memset(&action.sa_mask, 0xff, sizeof action.sa_mask);
    }
    REAL(sigaction)(LENT, &action, NULL);
}

static void install_ignoring(void)
{
    static const struct sigaction ignore = {.sa_handler = SIG_IGN};

    REAL(sigaction)(LENT, &ignore, NULL);
}

/* PETSc, for one, reports every signal with one handler, and has no use for this one. Go's runtime
 * has one handler too, and is told apart by its alternate stack. */
static bool is_meant_for_signal(const struct sigaction *action)
{
    struct sigaction for_faults;

    return is_handled(action) &&
           ((action->sa_flags & SA_ONSTACK) || REAL(sigaction)(SIGSEGV, NULL, &for_faults) != 0 ||
            for_faults.sa_handler != action->sa_handler);
}

bool loan_hides_action(int number)
{
    return number == LENT &&
           (LOAD(state) == LENT_OUT || (LOAD(state) == RETURNED && false_mask_was_used()));
}

static void change_hidden_action(const struct sigaction *action, struct sigaction *old)
{
    struct sigaction before;

    recorder_lock();
    REAL(sigaction)(LENT, NULL, &before);
    if (is_ours(&before))
        before = *program_action();
    if (action != NULL && tprof_in_vfork_child()) {
        REAL(sigaction)(LENT, action, NULL);
    } else if (action != NULL) {
        program_actions[!current_action] = *action;
        STORE(current_action, !current_action);
        install_action();
    }
    recorder_unlock();
    if (old != NULL)
        *old = before;
}

int loan_change_action(int number, const struct sigaction *action, struct sigaction *old)
{
    if (loan_hides_action(number) && action != NULL && is_meant_for_signal(action))
        loan_end(HAS_HANDLER);
    if (loan_hides_action(number)) {
        change_hidden_action(action, old);
        return 0;
    }
    if (handler_masks_would_break(action))
        loan_end(BLOCKS);
    return handler_masks_change(number, action, old);
}

/* Alternate stacks */

static void share_stack(const stack_t *theirs)
{
    if ((theirs->ss_flags & SS_DISABLE) || LOAD(state) != LENT_OUT || tprof_in_vfork_child())
        return;
    if (!signal_stack_has_room(theirs))
        loan_end(SMALL_STACK);
    else
        handler_masks_advance(MASKS_SHIELDED);
}

int loan_change_stack(const stack_t *stack, stack_t *old)
{
    if (stack != NULL)
        share_stack(stack);
    return signal_stack_change(REAL(sigaltstack), stack, old);
}

/* The start and the end of the loan */

static const char *obstacle(void)
{
    if (recorder.is_under_valgrind)
        return "the program runs under Valgrind";
    if (module_search_program_is_go())
        return "Go's runtime uses SIGURG";
    if (sanitizer_delays_signals() ||
        (sanitizer_is_loaded() && !recorder.settings.samples_are_steady))
        return "the program was built with a sanitizer";
    if (!false_mask_is_clear())
        return "the program was started with SIGURG blocked";
    if (REAL(sigaction)(LENT, NULL, &program_actions[0]) != 0 ||
        is_meant_for_signal(&program_actions[0]))
        return HAS_HANDLER;
    return NULL;
}

const char *tprof_signal_borrow(const struct tprof_borrower *new_borrower)
{
    const char *reason = obstacle();

    if (reason == NULL) {
        borrower = new_borrower;
        STORE(state, LENT_OUT);
        install_action();
        handler_masks_advance(MASKS_FALSE);
    }
    return reason;
}

/* Ignoring a signal discards it wherever it is pending, so no sample reaches the program. */
static void end_loan(void *reason)
{
    long pid = SYS(getpid, 0);

    while (__atomic_exchange_n(&ending_pid, pid, __ATOMIC_ACQUIRE) == pid)
        SYS(sched_yield, 0);
    if (LOAD(state) == LENT_OUT) {
        borrower->stand_back(reason);
        handler_masks_advance(MASKS_RESTORED);
        recorder_lock();
        install_ignoring();
        STORE(state, RETURNED);
        install_action();
        recorder_unlock();
    }
    STORE(ending_pid, 0);
}

void loan_end(const char *reason)
{
    if (LOAD(state) == LENT_OUT && !tprof_in_vfork_child())
        tprof_call_aside(end_loan, (void *)reason);
}

bool tprof_signal_is_borrowed(void)
{
    struct sigaction action;

    return REAL(sigaction)(LENT, NULL, &action) == 0 && action.sa_sigaction == handle_during_loan;
}

/* Threads and programs */

bool tprof_signal_open_thread(void)
{
    stack_t theirs;

    if (LOAD(state) != LENT_OUT || !signal_stack_open(&theirs))
        return false;
    share_stack(&theirs);
    return LOAD(state) == LENT_OUT && false_mask_adopt();
}

void tprof_signal_close_thread(void)
{
    signal_stack_close();
}

void loan_before_new_thread(void)
{
    correct_mask_if_returned();
}

void loan_in_new_thread(void)
{
    if (LOAD(state) == RETURNED)
        false_mask_end();
}

struct bequest loan_bequeath(void)
{
    struct bequest bequest = {0};
    struct sigaction action;

    bequest.has_blocked = false_mask_realise();
    bequest.has_ignored = loan_hides_action(LENT) && program_action()->sa_handler == SIG_IGN &&
                          REAL(sigaction)(LENT, NULL, &action) == 0 && is_ours(&action);
    if (bequest.has_ignored)
        install_ignoring();
    return bequest;
}

void loan_resume(struct bequest bequest)
{
    if (bequest.has_ignored) {
        recorder_lock();
        install_action();
        recorder_unlock();
    }
    if (bequest.has_blocked && LOAD(state) == LENT_OUT)
        false_mask_resume();
}
