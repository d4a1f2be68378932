// Runs the constructs that tprof itself serves after the swap, with bounds from a seeded generator,
// and prints what must not depend on the runtime.
#include <atomic>
#include <climits>
#include <cstdio>
#include <omp.h>
#include <random>
#include <string>
#include <unistd.h>
#include <vector>

#define PRAGMA(...) _Pragma(#__VA_ARGS__)

using hash = unsigned long long;

static std::mt19937 generator(1);

static int below(int limit)
{
    return (int)(generator() % limit);
}

static hash mix(hash value)
{
    value = (value + 1) * 0x9e3779b97f4a7c15;
    return value ^ value >> 29;
}

// `owner` is added to each value, so that a static loop also shows which thread ran it. Only some
// iterations of the ordered loop have an ordered block.
#define LOOPS(header, owner, ...)                                                                  \
    PRAGMA(omp parallel num_threads(threads))                                                      \
    {                                                                                              \
        PRAGMA(omp for schedule(__VA_ARGS__) reduction(+ : sum) lastprivate(last) nowait)          \
        for (header) {                                                                             \
            sum += mix(mix(i) + (owner));                                                          \
            last = i;                                                                              \
        }                                                                                          \
        PRAGMA(omp for schedule(__VA_ARGS__) ordered)                                              \
        for (header) {                                                                             \
            if (mix(i) % 4 != 0) {                                                                 \
                PRAGMA(omp ordered)                                                                \
                order = mix(order + i);                                                            \
            }                                                                                      \
        }                                                                                          \
    }

// A task's own count starts at 0 only in its first iteration.
#define TASKLOOP(header, ...)                                                                      \
    PRAGMA(omp parallel num_threads(threads))                                                      \
    PRAGMA(omp single)                                                                             \
    {                                                                                              \
        hash own = 0;                                                                              \
        PRAGMA(omp taskloop firstprivate(own) reduction(+ : sum) __VA_ARGS__)                      \
        for (header)                                                                               \
            sum += mix(mix(i) + own++);                                                            \
    }

// GCC builds this program. The linter, which is Clang 14, does not know `strict`.
#ifdef __clang__
#define STRICT_GRAINSIZE grainsize(size)
#else
#define STRICT_GRAINSIZE grainsize(strict : size)
#endif

#define ALL_LOOPS(header)                                                                          \
    LOOPS(header, omp_get_thread_num(), static)                                                    \
    LOOPS(header, omp_get_thread_num(), static, size)                                              \
    LOOPS(header, 0, dynamic, size)                                                                \
    LOOPS(header, 0, guided, size)                                                                 \
    LOOPS(header, is_static ? omp_get_thread_num() : 0, runtime)                                   \
    TASKLOOP(header, )                                                                             \
    TASKLOOP(header, num_tasks(size) if (threads % 2))                                             \
    TASKLOOP(header, grainsize(size))                                                              \
    TASKLOOP(header, STRICT_GRAINSIZE)

template <typename type> static void print_loops(type middle)
{
    for (int round = 0; round < 6; round++) {
        type low = middle - below(40), high = round > 0 ? middle + below(40) : low - 1;
        type step = 1 + below(5), last = 0;
        int threads = 1 + below(4), size = 1 + below(7), kind = 1 + below(4);
        bool is_static = kind == omp_sched_static || kind == omp_sched_auto;
        hash sum = 0, order = 0;

        omp_set_schedule((omp_sched_t)kind, below(3));
        ALL_LOOPS(type i = low; i < high; i += step)
        ALL_LOOPS(type i = high; i > low; i -= step)
        printf("%llx %llx %llx\n", sum, order, round > 0 ? (hash)last : 0);
    }
}

// One thread runs many loops ahead of the other. Each iteration has a team of its own.
static void print_loops_apart()
{
    std::atomic<hash> sum{0};

#pragma omp parallel num_threads(2)
    {
        if (omp_get_thread_num() == 1)
            usleep(20000);
        for (int loop = 0; loop < 50; loop++) {
#pragma omp for schedule(dynamic) nowait
            for (int i = 0; i < 3; i++) {
#pragma omp parallel for schedule(dynamic) num_threads(2)
                for (int j = 0; j < 3; j++)
                    sum += mix(loop * 9 + i * 3 + j);
            }
        }
    }
#pragma omp for schedule(guided)
    for (int i = 0; i < 10; i++)
        sum += mix(i);
#pragma omp parallel sections num_threads(2)
    {
        sum += 1;
#pragma omp section
        sum += 10;
#pragma omp section
        sum += 100;
    }
    printf("%llx\n", sum.load());
}

// libgomp lets a thread keep its turn after an ordered block, so the second is in order too.
static void print_two_ordered_blocks()
{
#pragma omp parallel for ordered schedule(static, 1) num_threads(3)
    for (int i = 0; i < 9; i++) {
        for (int block = 0; block < 2; block++) {
#pragma omp ordered
            printf("%d\n", 2 * i + block);
            usleep(2000);
        }
    }
}

static void print_copies()
{
    std::string text = "a text that is too long to lie within the string itself";
    std::vector<size_t> lengths(10);

#pragma omp parallel num_threads(2)
#pragma omp single
#pragma omp taskloop firstprivate(text) num_tasks(3) shared(lengths) nogroup
    for (int i = 0; i < 10; i++)
        lengths[i] = (text += '!').size();
    for (size_t length : lengths)
        printf("%zu\n", length);
}

// Each holder sleeps now and then, so that the others go to sleep too.
static void add(volatile long &count)
{
    long before = count;

    if (before % 5000 == 0)
        usleep(10000);
    count = before + 1;
}

static void print_counts_under_locks()
{
    volatile long counts[4] = {};
    long double wide = 0;
    omp_lock_t lock;
    omp_nest_lock_t nested;

    omp_init_lock(&lock);
    omp_init_nest_lock(&nested);
#pragma omp parallel for num_threads(5)
    for (int i = 0; i < 10000; i++) {
#pragma omp critical
        add(counts[0]);
#pragma omp critical(name)
        add(counts[1]);
#pragma omp atomic
        wide += 1;
        if (!omp_test_lock(&lock))
            omp_set_lock(&lock);
        add(counts[2]);
        omp_unset_lock(&lock);
        omp_set_nest_lock(&nested);
        omp_set_nest_lock(&nested);
        omp_unset_nest_lock(&nested);
        add(counts[3]);
        omp_unset_nest_lock(&nested);
    }
    printf("%ld %ld %ld %ld %Lg\n", counts[0], counts[1], counts[2], counts[3], wide);
}

// These are the calls that GCC 4.8 makes for a parallel loop.
extern "C" void GOMP_parallel_loop_dynamic_start(void (*)(void *), void *, unsigned, long, long,
                                                 long, long);
extern "C" bool GOMP_loop_dynamic_next(long *, long *);
extern "C" void GOMP_loop_end_nowait();
extern "C" void GOMP_parallel_end();

static void old_body(void *sum)
{
    for (long first, end; GOMP_loop_dynamic_next(&first, &end);)
        *(std::atomic<hash> *)sum += mix(mix(first) + end);
    GOMP_loop_end_nowait();
}

static void print_old_loop()
{
    std::atomic<hash> sum{0};

    GOMP_parallel_loop_dynamic_start(old_body, &sum, 3, 5, 100, 2, 4);
    old_body(&sum);
    GOMP_parallel_end();
    printf("%llx\n", sum.load());
}

static void print_cancelled()
{
    std::atomic<int> after{0};

#pragma omp parallel num_threads(3)
    {
#pragma omp for schedule(dynamic)
        for (int i = 0; i < 100; i++) {
#pragma omp cancel for if (i == 10)
#pragma omp cancellation point for
        }
#pragma omp for schedule(dynamic)
        for (int i = 0; i < 100; i++)
            after++;
    }
    printf("%d\n", after.load());
}

int main()
{
    omp_set_max_active_levels(2);
    print_loops<int>(0);
    print_loops<long>(LONG_MAX - 1000);
    print_loops<unsigned long long>(LLONG_MAX);
    print_loops_apart();
    print_two_ordered_blocks();
    print_copies();
    print_counts_under_locks();
    print_old_loop();
    print_cancelled();
}
