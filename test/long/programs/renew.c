/* renew WHAT STEPS [kill]: makes something new in each step, and calls `work` once for it. Prints
 * its peak memory in KiB. */
#include <dlfcn.h>
#include <omp.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <tprof.h>

static volatile int sink;

static __attribute__((noinline)) void work(void)
{
    for (int i = 0; i < 20; i++)
        sink = i;
}

/* It ends within a call, which must not last until the next thread. */
static void *leave_early(void *unused)
{
    work();
    pthread_exit(unused);
}

static void *return_in_phase(void *unused)
{
    tprof_begin("unended");
    work();
    return unused;
}

static void *fork_team(void *unused)
{
#pragma omp parallel num_threads(2)
#pragma omp master
    work();
    return unused;
}

static void run_thread(void *(*routine)(void *))
{
    pthread_t thread;

    pthread_create(&thread, NULL, routine, NULL);
    pthread_join(thread, NULL);
}

static void threads(long step)
{
    run_thread(step % 100 == 0 ? leave_early : return_in_phase);
}

static void forkers(long step)
{
    (void)step;
    run_thread(fork_team);
}

/* With OMP_THREAD_LIMIT=4, the inner team asks for three threads and gets three or two. */
static void teams(long step)
{
    omp_set_max_active_levels(2);
#pragma omp parallel num_threads(2 + step % 2)
    if (omp_get_thread_num() == 0) {
#pragma omp parallel num_threads(3)
#pragma omp master
        work();
    }
}

static void run_phase(const char *name)
{
    tprof_begin(name);
    work();
    tprof_end(name);
}

static void phases(long step)
{
    char name[32];

    snprintf(name, sizeof name, "step %ld of 9", step);
    run_phase(name);
}

static void words(long step)
{
    char name[8] = {0};

    for (int i = 0; i < 5; i++, step /= 26)
        name[i] = (char)('a' + step % 26);
    run_phase(name);
}

static void plugins(long step)
{
    void *plugin = dlopen("./plugin.so", RTLD_NOW);

    (void)step;
    ((void (*)(void (*)(void)))dlsym(plugin, "plugged"))(work);
    dlclose(plugin);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*take_step)(long);
    } ways[] = {{"threads", threads}, {"forkers", forkers}, {"teams", teams},
                {"phases", phases},   {"words", words},     {"plugins", plugins}};
    struct rusage usage;
    size_t way = 0;

    while (strcmp(ways[way].name, argv[1]) != 0)
        way++;
    for (long step = 0, steps = strtol(argv[2], NULL, 10); step < steps; step++)
        ways[way].take_step(step);
    getrusage(RUSAGE_SELF, &usage);
    printf("%ld\n", usage.ru_maxrss);
    fflush(stdout);
    return argc > 3 ? raise(SIGKILL) : 0;
}
