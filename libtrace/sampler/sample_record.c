#include "libtrace/sampler/sample_record.h"

#include "common/base/bounds.h"
#include "common/base/sys.h"
#include "libtrace/sampler/sample_stack.h"
#include "libtrace/sampler/sample_timer.h"
#include "libtrace/sampler/time/gaps.h"
#include "libtrace/sampler/time/writer.h"

#include <sys/mman.h>

#define MAX_REST_TICKS (1 << 16)
/* No brief thread takes over more time than this. A rest of less is not worth a note. */
#define MAX_MISSED_NS 50000000

/* One thread's memory for taking samples. */
struct workspace {
    uint64_t busy_until;      /* no signal of perf becomes a sample before this time */
    uint64_t dropped_user_ns; /* what such signals stood for */
    struct place running;     /* of the latest timer's sample */
    bool was_in_kernel;       /* at that sample */
    struct place waiting;
    struct gaps gaps;
    struct sampled_stack stack;
    struct sample_writer writer;
    struct unwind_cache cache;
};

static TPROF_THREAD_LOCAL struct workspace *workspace;
static TPROF_THREAD_LOCAL bool is_busy;
/* A signal that has come during the sample of a wait arrives at its end. It clears this flag, since
 * one of the program's handlers may jump away then. */
static TPROF_THREAD_LOCAL volatile bool is_ending_wait;
/* The processor time of threads that have ended without a sample. */
static uint64_t missed_ns;

/* This avoids mmap, which an MPI library may have redirected to code that takes locks. */
static bool has_workspace(void)
{
    if (workspace != NULL)
        return true;

    long memory =
        sys_map(-1, sizeof *workspace, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS);

    if (memory < 0)
        tprof_lose(TPROF_LOSS_LIMIT, 1);
    else
        workspace = (struct workspace *)memory;
    return workspace != NULL;
}

void sample_free_workspace(void)
{
    if (workspace != NULL)
        SYS(munmap, workspace, sizeof *workspace);
    workspace = NULL;
}

static void take_stack(const ucontext_t *context, bool is_in_tracer)
{
    bool is_held = tprof_hold();

    is_busy = true;
    sampled_stack_take(&workspace->stack, &workspace->cache, context, is_in_tracer);
    is_busy = false;
    if (is_held)
        tprof_release();
}

/* `callee` is a function that counts as the innermost frame, or NULL. */
static void take_place(struct place *place, const ucontext_t *context, const void *callee,
                       bool is_in_tracer)
{
    const struct sampled_stack *stack = &workspace->stack;

    take_stack(context, is_in_tracer);

    bool has_callee = callee != NULL && !is_in_tracer && stack->depth < SAMPLES_MAX_DEPTH - 1;

    place->frames = stack->frames + has_callee;
    place->depth = stack->depth + has_callee;
    for (size_t i = 0; i < stack->depth; i++)
        place->words[i + (has_callee && i >= stack->frames)] = stack->words[i];
    if (has_callee)
        place->words[stack->frames] = tprof_code_address(callee);
}

static void take_place_here(const void *callee, bool is_in_tracer)
{
    ucontext_t context;

    getcontext(&context);
    take_place(&workspace->waiting, &context, callee, is_in_tracer);
}

static void write_time(const struct place *place, enum samples_state state, uint64_t ns,
                       struct span span)
{
    struct sample_writer *writer = &workspace->writer;
    struct samples_clock clock = {sample_timer_source(), (uint32_t)clocks_period()};
    uint64_t periods = ledger_periods(&account.ledger, state, ns, clock.period_ns);

    if (periods > 0 && (writer->stream != NULL || writer_open(writer, clock, account.opened_at)))
        writer_add(writer, place, state, periods, span);
}

/* The time of a thread for which it was seen in no place. */
struct gap {
    uint64_t asleep, in_kernel;
};

/* Where perf alone has seen nothing for several intervals, the kernel's time is not of this place.
 */
static struct gap take_gap(struct charge *charge)
{
    struct gap gap = {.asleep = charge->ns[SAMPLES_ASLEEP]};

    if (!sample_timer_sees_kernel() && charge->ns[SAMPLES_IN_KERNEL] > account_patience()) {
        gap.in_kernel = charge->ns[SAMPLES_IN_KERNEL];
        charge->ns[SAMPLES_IN_KERNEL] = 0;
    }
    return gap;
}

/* The gap ended before `until` and the place `next`. */
static void write_gap(struct gap gap, const struct place *next, uint64_t until)
{
    struct gap_part parts[GAP_PARTS];
    size_t count = gaps_explain(&workspace->gaps, &workspace->writer.previous, next,
                                (struct span){account.explained_until, until},
                                gap.asleep + gap.in_kernel, parts);

    for (size_t i = 0; i < count; i++) {
        uint64_t asleep =
            (uint64_t)((unsigned __int128)parts[i].ns * gap.asleep / (gap.asleep + gap.in_kernel));

        write_time(parts[i].place, SAMPLES_ASLEEP, asleep, parts[i].span);
        write_time(parts[i].place, SAMPLES_IN_KERNEL, parts[i].ns - asleep, parts[i].span);
    }
}

static void write_running(const struct charge *charge, uint64_t now)
{
    for (enum samples_state state = 0; state < SAMPLES_STATES; state++)
        if (state != SAMPLES_ASLEEP)
            write_time(&workspace->running, state, charge->ns[state], (struct span){now, now});
}

/* A signal that perf has sent during the handler arrives right after it. Dropping that one lets the
 * program move on, however slow a stack is to follow. */
static bool is_dropped(struct timer_report *report, uint64_t now)
{
    if (report->user == 0)
        return false;
    report->user += workspace->dropped_user_ns;
    workspace->dropped_user_ns = now < workspace->busy_until ? report->user : 0;
    return now < workspace->busy_until;
}

void sample_record(const ucontext_t *context)
{
    struct timer_report report;
    uint64_t start = tprof_now();

    if (!sample_timer_is_due(&report) || !account.is_open || !has_workspace() ||
        is_dropped(&report, start))
        return;

    bool is_in_wait = account.wait_signals > 0;
    struct charge charge = account_take_sample(&report);

    workspace->was_in_kernel =
        sample_timer_sees_kernel() && 2 * report.kernel > report.user_or_kernel;
    take_place(&workspace->running, context, NULL, tprof_is_hidden() || is_ending_wait);
    is_ending_wait = false;
    write_gap(take_gap(&charge), &workspace->running, start);
    write_running(&charge, start);
    if (!is_in_wait)
        account.explained_until = start;

    uint64_t end = tprof_now();

    /* The limit is for a handler that took long only because it lost the processor. */
    workspace->busy_until = end + least_of(end - start, MAX_REST_TICKS);
}

void sample_record_callers(uint32_t region)
{
    ucontext_t context;

    if (!has_workspace())
        return;

    struct sampled_stack *stack = &workspace->stack;

    getcontext(&context);
    take_stack(&context, false);
    gaps_remember_callers(region, stack->words, stack->frames);
    if (sampled_stack_add_call(stack, region))
        tprof_define(SAMPLES_CALLERS, stack->words,
                     sampled_stack_end(stack, SAMPLES_COMPUTING) * sizeof(uint64_t), NULL, 0);
}

/* A wait that is only one of many short ones stands for no span of its own. */
static void write_wait(void *argument)
{
    const struct wait *wait = argument;
    bool is_long = account_is_long(wait);
    struct span span = {is_long ? wait->start : wait->end, wait->end};
    struct charge charge = account_take_wait(wait);

    if (charge.ns[SAMPLES_ASLEEP] + charge.ns[SAMPLES_STARVED] == 0 || !has_workspace())
        return;
    take_place_here(wait->function, tprof_is_hidden());
    if (is_long) {
        write_gap((struct gap){.asleep = account_take_unexplained()}, &workspace->waiting,
                  wait->start);
        account.explained_until = wait->end;
    }
    write_time(&workspace->waiting, SAMPLES_ASLEEP, charge.ns[SAMPLES_ASLEEP], span);
    write_time(&workspace->waiting, SAMPLES_STARVED, charge.ns[SAMPLES_STARVED], span);
}

void sample_record_wait(const struct wait *wait)
{
    is_ending_wait = true;
    if (!is_busy && account_is_own())
        tprof_call_aside(write_wait, (void *)wait);
    is_ending_wait = false;
    account.wait_signals = 0;
}

/* A brief thread gets a sample with a chance that grows with its time. So one that has got a sample
 * stands for those that were missed before it. */
static void take_over_missed(struct charge *charge)
{
    uint64_t missed = __atomic_exchange_n(&missed_ns, 0, __ATOMIC_RELAXED);
    uint64_t taken = least_of(missed, MAX_MISSED_NS);

    __atomic_fetch_add(&missed_ns, missed - taken, __ATOMIC_RELAXED);
    charge->ns[workspace->was_in_kernel ? SAMPLES_IN_KERNEL : SAMPLES_COMPUTING] += taken;
}

static void write_last_running(struct charge *charge, uint64_t now)
{
    if (workspace == NULL || workspace->running.depth == 0) {
        __atomic_fetch_add(&missed_ns,
                           charge->ns[SAMPLES_COMPUTING] + charge->ns[SAMPLES_IN_KERNEL],
                           __ATOMIC_RELAXED);
        return;
    }
    if (account_is_brief())
        take_over_missed(charge);
    write_running(charge, now);
}

static bool is_signal_waiting(void)
{
    uint64_t pending = 0;

    SYS(rt_sigpending, &pending, sizeof pending);
    return (pending & SIGNAL_BIT(TPROF_BORROWED_SIGNAL)) != 0;
}

/* What the thread has run since its last sample counts for that sample's place. */
static void write_rest(void *unused)
{
    uint64_t now = tprof_now(), lost;
    struct charge charge = account_take_rest(sample_timer_unseen_kernel(), &lost);
    struct gap gap = take_gap(&charge);

    (void)unused;
    if (gap.asleep + gap.in_kernel >= account.interval && has_workspace()) {
        take_place_here(NULL, false);
        write_gap(gap, &workspace->waiting, now);
    }
    write_last_running(&charge, now);
    if (lost > 0 && is_signal_waiting())
        tprof_note("The samples of a thread end early, because SIGURG stayed blocked in it.");
}

static void record_rest(void)
{
    if (account_is_own() && !is_busy)
        tprof_call_aside(write_rest, NULL);
}

static void change_pause(void *unused)
{
    (void)unused;
    if (account_is_own())
        account_update();
    clocks_change_pause();
}

static void before_pause_change(void)
{
    tprof_call_aside(change_pause, NULL);
}

static void forked(void)
{
    account.is_open = false;
    missed_ns = 0;
}

static void process_end(void)
{
    record_rest();
    if (LOAD(missed_ns) > MAX_MISSED_NS)
        tprof_note("Some threads were too brief for a sample, and their time is in none.");
}

/* This comes before the adapter's constructor, so that these callbacks find the timers running. */
__attribute__((constructor(101))) static void begin(void)
{
    static const struct tprof_observer observer = {.thread_end = record_rest,
                                                   .forked = forked,
                                                   .before_pause_change = before_pause_change,
                                                   .before_exec = record_rest,
                                                   .process_end = process_end};

    if (!tprof_collects(TPROF_COLLECT_SAMPLES))
        return;
    clocks_start();
    tprof_observe(&observer);
}
