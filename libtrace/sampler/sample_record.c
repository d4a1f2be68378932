#include "libtrace/sampler/sample_record.h"

#include "common/base/sys.h"
#include "libtrace/sampler/sample_stack.h"

#include <dlfcn.h>
#include <limits.h>
#include <sys/mman.h>

#define HANDLER_STACK_SIZE (64 * 1024)
#define MAX_REST_TICKS (1 << 16)

/* One thread's memory for taking samples. */
struct workspace {
    _Alignas(16) char handler_stack[HANDLER_STACK_SIZE];
    struct tprof_thread *stream;
    uint64_t busy_until;                  /* no sample is taken before this time */
    size_t depth;                         /* of `previous` */
    uint64_t previous[SAMPLES_MAX_DEPTH]; /* the words of the previous stack */
    struct sampled_stack stack;
    struct {
        struct samples_stack head;
        uint64_t frames[SAMPLES_MAX_DEPTH];
    } record;
    bool is_busy;
    _Alignas(16) char cache[]; /* the unwinder's */
};

static const struct unwinder *unwinder;
static TPROF_THREAD_LOCAL struct workspace *workspace;

bool sample_load_unwinder(void)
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

static size_t workspace_size(void)
{
    return sizeof(struct workspace) + unwinder->cache_size;
}

static void record_stack(struct workspace *work, enum samples_state state, uint64_t periods)
{
    const uint64_t *words = work->stack.words;
    size_t depth = sampled_stack_end(&work->stack, state), kept = 0;

    while (kept < depth && kept < work->depth && work->previous[kept] == words[kept])
        kept++;
    for (size_t i = kept; i < depth; i++)
        work->record.frames[i - kept] = work->previous[i] = words[i];
    work->depth = depth;
    work->record.head = samples_stack_of(periods, kept);
    tprof_record(work->stream, SAMPLES_STACK, &work->record,
                 sizeof work->record.head + (depth - kept) * sizeof(uint64_t));
}

static bool open_stream(struct workspace *work, const struct tick *tick)
{
    struct tprof_thread *thread = tick->thread != NULL ? tick->thread : tprof_thread();

    work->stream = thread != NULL ? tprof_samples_of(thread) : NULL;
    if (work->stream == NULL)
        return false;
    tprof_stamp(work->stream);
    tprof_record(work->stream, SAMPLES_CLOCK,
                 &(struct samples_clock){tick->source, tick->period_ns},
                 sizeof(struct samples_clock));
    return true;
}

static void sample(const struct tick *tick)
{
    struct workspace *work = workspace;

    if (work->stream == NULL && !open_stream(work, tick))
        return;

    uint64_t start = tprof_stamp(work->stream);

    if (start < work->busy_until)
        return;

    bool is_in_tracer = tprof_is_hidden(), is_held = tprof_hold();

    sampled_stack_take(&work->stack, unwinder, work->cache, tick->context, is_in_tracer);
    record_stack(work, SAMPLES_COMPUTING, tick->periods);
    if (is_held)
        tprof_release();

    uint64_t end = tprof_now(), took = end - start;

    /* A signal that was sent during this handler arrives right after it. Dropping that one lets the
     * program move on, however slow a stack is to follow. The limit is for a handler that took long
     * only because it lost the processor. */
    work->busy_until = end + (took < MAX_REST_TICKS ? took : MAX_REST_TICKS);
}

/* A sample is taken on a stack of our own, because the program's may be a coroutine's or a signal
 * stack with little room left. */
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

static void define_callers(const struct tick *tick)
{
    struct workspace *work = workspace;

    sampled_stack_take(&work->stack, unwinder, work->cache, tick->context, false);
    if (sampled_stack_add_call(&work->stack, tick->new_call))
        tprof_define(SAMPLES_CALLERS, work->stack.words,
                     sampled_stack_end(&work->stack, SAMPLES_COMPUTING) * sizeof(uint64_t), NULL,
                     0);
}

/* Returns false if there is no memory, or if this thread's workspace is in use. */
static bool call_in_workspace(const struct tick *tick, __typeof__(sample) *call)
{
    if (workspace == NULL) {
        /* This avoids mmap, which an MPI library may have redirected to code that takes locks. */
        long memory = syscall(SYS_mmap, NULL, workspace_size(), PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS, -1, 0L);

        if (memory == -1) {
            tprof_lose(TPROF_LOSS_LIMIT, tick->periods);
            return false;
        }
        workspace = (struct workspace *)memory;
    }
    if (__atomic_exchange_n(&workspace->is_busy, true, __ATOMIC_ACQUIRE))
        return false;
    call_on_stack(tick, call, workspace->handler_stack + HANDLER_STACK_SIZE);
    __atomic_store_n(&workspace->is_busy, false, __ATOMIC_RELEASE);
    return true;
}

void sample_record(const struct tick *tick)
{
    call_in_workspace(tick, sample);
}

void sample_record_callers(uint32_t region)
{
    ucontext_t context;

    getcontext(&context);
    call_in_workspace(&(struct tick){.context = &context, .new_call = region}, define_callers);
}

void sample_free_workspace(void)
{
    if (workspace != NULL)
        SYS(munmap, workspace, workspace_size());
    workspace = NULL;
}
