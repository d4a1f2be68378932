// Prints what a program can see of its start and its runtime, and uses constructs that plain
// libomp gets wrong for GCC.
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <string>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static int constructed = printf("constructor\n") + fflush(stdout);

static void print_start(int count, char **arguments)
{
    char name[16];

    prctl(PR_GET_NAME, name);
    printf("name %s\n", name);
    for (int i = 0; i < count; i++)
        printf("argument [%s]\n", arguments[i]);
    for (char **entry = environ; *entry != nullptr; entry++)
        if (strstr(*entry, "OMP_") != nullptr || strstr(*entry, "KMP_") != nullptr ||
            strstr(*entry, "libomp") != nullptr || strstr(*entry, "libm.so") != nullptr)
            puts(*entry);
}

static std::string describe_thread()
{
    cpu_set_t allowed;
    pthread_attr_t attributes;
    size_t stack;
    std::string text = "on";

    sched_getaffinity(0, sizeof allowed, &allowed);
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &allowed))
            text += " " + std::to_string(cpu);
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstacksize(&attributes, &stack);
    pthread_attr_destroy(&attributes);
    return omp_get_thread_num() == 0 ? text : text + " with MiB " + std::to_string(stack >> 20);
}

static void print_runtime()
{
    std::string threads[2];
    omp_sched_t kind;
    int chunk;

    setenv("OMP_NUM_THREADS", "7", 1); // too late
    omp_set_nested(0);
    omp_get_schedule(&kind, &chunk);
    printf("threads %d processors %d places %d schedule %d,%d\n", omp_get_max_threads(),
           omp_get_num_procs(), omp_get_num_places(), (int)(kind & 3), chunk);
#pragma omp parallel num_threads(2)
    threads[omp_get_thread_num()] = describe_thread();
    printf("%s; %s\n", threads[0].c_str(), threads[1].c_str());
}

static void print_unsigned_loops(unsigned long long high)
{
    unsigned long long down = 0, up = 0, ordered = 0;

#pragma omp parallel num_threads(3)
    {
#pragma omp for schedule(dynamic, 2) reduction(+ : down)
        for (unsigned long long i = high; i > high - 100; i -= 3)
            down += i;
#pragma omp for schedule(guided) reduction(+ : up)
        for (unsigned long long i = high - 100; i < high; i++)
            up += i;
#pragma omp for schedule(runtime) ordered
        for (unsigned long long i = high; i > high - 100; i--) {
#pragma omp ordered
            ordered = ordered * 3 + i;
        }
    }
    printf("%llu %llu %llu\n", down, up, ordered);
}

static void print_undeferred_task(bool defers)
{
    std::string text = "a text that is too long to lie within the string itself";

#pragma omp parallel num_threads(2)
#pragma omp single
    {
#pragma omp task firstprivate(text) if (defers)
        puts((text += ", and more").c_str());
#pragma omp taskwait
        puts(text.c_str());
    }
}

// The lock is never initialised, which libgomp forgives.
static void print_count_under_lock()
{
    static omp_lock_t lock;
    int count = 0;

#pragma omp parallel num_threads(2)
    {
        omp_set_lock(&lock);
        count++;
        omp_unset_lock(&lock);
    }
    printf("%d\n", count);
}

int main(int count, char **arguments)
{
    print_start(count, arguments);
    print_runtime();
    print_unsigned_loops(1000);
    print_unsigned_loops(LLONG_MAX + 50ULL);
    print_unsigned_loops(ULLONG_MAX - 1000);
    print_undeferred_task(count > 100);
    print_count_under_lock();
    fflush(stdout);
    if (fork() == 0) {
        omp_sched_t kind;
        int chunk;

        omp_get_schedule(&kind, &chunk);
        printf("child %s schedule %d,%d\n", describe_thread().c_str(), (int)(kind & 3), chunk);
        return 0;
    }
    wait(nullptr);
    return constructed;
}
