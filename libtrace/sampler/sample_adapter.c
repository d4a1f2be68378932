/* The adapter for --collect samples: gives each thread a ticker, and records its stack at each
 * signal. A thread gets its stream and its memory only with its first sample. */
#include "common/base/perf.h"
#include "common/base/sys.h"
#include "libtrace/adapter.h"
#include "libtrace/sampler/sample_signal.h"
#include "libtrace/sampler/sample_timer.h"
#include "libtrace/sampler/sample_unwind.h"

#include <dirent.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define HANDLER_STACK_SIZE (64 * 1024)
#define MAX_EARLY_THREADS 1024

struct workspace {
    _Alignas(16) char handler_stack[HANDLER_STACK_SIZE];
    struct tprof_thread *stream;
    uint64_t busy_until; /* no sample is taken before */
    size_t depth;
    uint64_t previous[SAMPLES_MAX_DEPTH]; /* outermost first */
    uint64_t unwound[SAMPLES_MAX_DEPTH];  /* innermost first */
    struct {
        struct samples_stack head;
        uint64_t frames[SAMPLES_MAX_DEPTH];
    } record;
    _Alignas(16) char cache[];
};

struct tick {
    const ucontext_t *context;
    enum samples_source source;
    uint32_t periods;
};

static const struct unwinder *unwinder;
static uint32_t period_ns;
static bool is_over;

/* Those that were there before the sampler: the main one, and any that a library's constructor
 * has started, as OpenBLAS's does. */
static struct early_thread {
    int tid;
    struct ticker ticker;
} early_threads[MAX_EARLY_THREADS];
static size_t early_count;

static TPROF_THREAD_LOCAL struct {
    struct ticker ticker;
    struct workspace *workspace;
    struct tprof_thread *thread; /* which the recorder does not give while an adapter holds it */
    bool has_ended;
} self;

static size_t workspace_size(void)
{
    return sizeof(struct workspace) + unwinder->cache_size;
}

static void record_stack(struct workspace *work, const struct tick *tick)
{
    size_t depth = unwinder->unwind(work->cache, tick->context, work->unwound), kept = 0;

    while (kept < depth && kept < work->depth &&
           work->previous[kept] == work->unwound[depth - 1 - kept])
        kept++;
    for (size_t i = kept; i < depth; i++)
        work->record.frames[i - kept] = work->previous[i] = work->unwound[depth - 1 - i];
    work->depth = depth;
    work->record.head = (struct samples_stack){
        .periods = tick->periods < UINT16_MAX ? tick->periods : UINT16_MAX, .kept = kept};
    tprof_record(work->stream, SAMPLES_STACK, &work->record,
                 sizeof work->record.head + (depth - kept) * sizeof(uint64_t));
}

static bool open_stream(struct workspace *work, enum samples_source source)
{
    struct tprof_thread *thread = self.thread != NULL ? self.thread : tprof_thread();

    work->stream = thread != NULL ? tprof_samples_of(thread) : NULL;
    if (work->stream == NULL)
        return false;
    tprof_stamp(work->stream);
    tprof_record(work->stream, SAMPLES_CLOCK, &(struct samples_clock){source, period_ns},
                 sizeof(struct samples_clock));
    return true;
}

static void sample(const struct tick *tick)
{
    struct workspace *work = self.workspace;

    if (work->stream == NULL && !open_stream(work, tick->source))
        return;

    uint64_t start = tprof_stamp(work->stream);

    if (start < work->busy_until)
        return;

    bool is_held = tprof_hold();

    record_stack(work, tick);
    if (is_held)
        tprof_release();

    uint64_t end = tprof_now(), took = end - start, longest = 1 << 16;

    /* A tick that fell into this handler arrives at once. Dropping it lets the program move on
     * however slow a stack is to follow. The bound is for a handler that lost the processor. */
    work->busy_until = end + (took < longest ? took : longest);
}

/* The program's own stack may be a coroutine's or a signal's, with little room left. */
#if defined(__x86_64__)
__attribute__((naked)) static void call_on_stack(__attribute__((unused)) const struct tick *tick,
                                                 __attribute__((unused)) __typeof__(sample) *call,
                                                 __attribute__((unused)) char *top)
{
    __asm__("push %rbp; mov %rsp, %rbp; mov %rdx, %rsp; call *%rsi; leave; ret");
}
#else
#define call_on_stack(tick, call, top) (call)(tick)
#endif

static bool take_sample(const siginfo_t *info, void *context)
{
    struct tick tick = {.context = context};

    tick.periods = ticker_periods(info, &tick.source);
    if (tick.periods == 0)
        return false;
    if (self.has_ended || __atomic_load_n(&is_over, __ATOMIC_RELAXED) || tprof_is_paused())
        return true;
    if (self.workspace == NULL) {
        /* Not mmap, which an MPI library may have redirected to code that takes locks. */
        long memory = syscall(SYS_mmap, NULL, workspace_size(), PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS, -1, 0L);

        if (memory == -1) {
            tprof_lose(TPROF_LOSS_LIMIT, tick.periods);
            return true;
        }
        self.workspace = (struct workspace *)memory;
    }
    call_on_stack(&tick, sample, self.workspace->handler_stack + HANDLER_STACK_SIZE);
    return true;
}

static struct early_thread *as_early_thread(int tid)
{
    for (size_t i = 0; i < early_count; i++)
        if (__atomic_load_n(&early_threads[i].tid, __ATOMIC_RELAXED) == tid)
            return &early_threads[i];
    return NULL;
}

static void thread_begin(void)
{
    int tid = (int)SYS(gettid, 0);

    self.thread = tprof_thread();
    signals_unblock();
    if (as_early_thread(tid) == NULL)
        ticker_start(&self.ticker, tid, period_ns);
}

static void free_workspace(void)
{
    if (self.workspace != NULL)
        SYS(munmap, self.workspace, workspace_size());
    self.workspace = NULL;
}

static void thread_end(void)
{
    struct early_thread *early = as_early_thread((int)SYS(gettid, 0));

    self.has_ended = true;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    ticker_stop(early != NULL ? &early->ticker : &self.ticker);
    if (early != NULL)
        __atomic_store_n(&early->tid, 0, __ATOMIC_RELAXED);
    free_workspace();
}

static void add_early_thread(int tid)
{
    struct early_thread *early = &early_threads[early_count++];

    *early = (struct early_thread){.tid = tid};
    ticker_start(&early->ticker, tid, period_ns);
}

static void start_early_threads(void)
{
    DIR *tasks = opendir("/proc/self/task");
    int own = (int)SYS(gettid, 0);

    add_early_thread(own);
    if (tasks == NULL)
        return;
    for (const struct dirent *task; early_count < MAX_EARLY_THREADS && (task = readdir(tasks));) {
        int tid = (int)strtol(task->d_name, NULL, 10);

        if (tid != 0 && tid != own)
            add_early_thread(tid);
    }
    closedir(tasks);
}

static void forked(void)
{
    free_workspace();
    self.ticker = (struct ticker){0};
    self.thread = NULL;
    early_count = 0;
    add_early_thread((int)SYS(gettid, 0));
}

static void process_end(void)
{
    __atomic_store_n(&is_over, true, __ATOMIC_RELAXED);
    if (!signals_are_ours())
        tprof_note("Sampling ended early, when the program took SIGURG for itself.");
}

static bool load_unwinder(void)
{
    static char path[PATH_MAX];
    void *library = NULL;

    if (tprof_private_path(path, sizeof path, UNWINDER_LIBRARY))
        library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    unwinder = library != NULL ? dlsym(library, UNWINDER_SYMBOL) : NULL;
    if (unwinder == NULL)
        tprof_warn("samples cannot be recorded: %s", dlerror());
    return unwinder != NULL;
}

static void start(void)
{
    static const struct tprof_observer observer = {.thread_begin = thread_begin,
                                                   .thread_end = thread_end,
                                                   .forked = forked,
                                                   .process_end = process_end};
    const char *obstacle = perf_hardware_obstacle();

    period_ns = 1000000000 / tprof_settings()->sample_rate;
    tprof_property(PROPERTY_SAMPLE_RATE, "%u", tprof_settings()->sample_rate);
    if (obstacle != NULL)
        tprof_property(PROPERTY_NO_HARDWARE_COUNTERS, "%s", obstacle);
    signals_install(take_sample);
    signals_unblock();
    start_early_threads();
    tprof_observe(&observer);
}

__attribute__((constructor)) static void begin(void)
{
    if (!tprof_collects(TPROF_COLLECT_SAMPLES))
        return;

    int saved = errno;
    bool is_held = tprof_hold();

    if (load_unwinder())
        start();
    if (is_held)
        tprof_release();
    errno = saved;
}
