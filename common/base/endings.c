#include "common/base/endings.h"

#include "common/base/alloc.h"
#include "common/base/compiler.h"

#include <stdbool.h>

static const int ENDINGS[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

/* The list only grows, so that the handler can walk it without a lock. */
static struct task {
    struct task *next;
    void (*clean_up)(void);
} * tasks;

sigset_t ending_signals(void)
{
    sigset_t set;

    sigemptyset(&set);
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
        sigaddset(&set, ENDINGS[i]);
    return set;
}

static void clean_up_and_die(int number)
{
    for (const struct task *task = LOAD(tasks); task != NULL; task = task->next)
        task->clean_up();
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    raise(number);
}

void at_ending_signal(void (*clean_up)(void))
{
    struct sigaction ours = {.sa_handler = clean_up_and_die, .sa_mask = ending_signals()}, former;
    struct task *task = xcalloc(1, sizeof *task);

    *task = (struct task){LOAD(tasks), clean_up};
    while (!__atomic_compare_exchange_n(&tasks, &task->next, task, false, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED))
        continue;
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
        if (sigaction(ENDINGS[i], NULL, &former) == 0 && former.sa_handler == SIG_DFL)
            sigaction(ENDINGS[i], &ours, NULL);
}
