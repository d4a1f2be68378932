/* Looks up addresses with find_object_in_link_maps, and prints how many answers differ from the
 * loader's own. It loads ./plugin0.so to ./plugin7.so. With the argument "threads", several threads
 * load and unload them, and a signal handler looks up too. With "sandbox", the kernel refuses
 * process_vm_readv. With "meddled", plugins move between the reads of a search, whose calls of
 * syscall must be renamed to meddling_syscall. */
#undef syscall
#include "common/base/find_object.h"

#include <dlfcn.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <unistd.h>

#define PLUGINS 8
#define THREADS 4
#define ROUNDS 500

struct answer {
    uintptr_t address;
    const struct link_map *map; /* NULL if no object holds the address */
    uintptr_t unwind_index;
};

static atomic_long asked, wrong, signals, moved;
static __thread const struct answer *volatile held;

static int find_index(struct dl_phdr_info *object, size_t size, void *data)
{
    struct answer *answer = data;

    (void)size;
    for (int i = 0; strcmp(object->dlpi_name, answer->map->l_name) == 0 && i < object->dlpi_phnum;
         i++)
        if (object->dlpi_phdr[i].p_type == PT_GNU_EH_FRAME)
            answer->unwind_index = object->dlpi_addr + object->dlpi_phdr[i].p_vaddr;
    return 0;
}

static struct answer loaders_answer(const void *address)
{
    struct answer answer = {.address = (uintptr_t)address};
    Dl_info info;

    if (dladdr1(address, &info, (void **)&answer.map, RTLD_DL_LINKMAP) != 0)
        dl_iterate_phdr(find_index, &answer);
    return answer;
}

static void compare(struct answer right)
{
    struct found_object found;

    asked++;
    if (find_object_in_link_maps(right.address, &found))
        wrong += found.map != right.map || found.unwind_index != right.unwind_index;
    else
        wrong += right.map != NULL;
}

static void on_alarm(int number)
{
    (void)number;
    signals++;
    if (held != NULL)
        compare(*held);
}

static void *load(int number)
{
    char path[32];

    snprintf(path, sizeof path, "./plugin%d.so", number);
    return dlopen(path, RTLD_NOW);
}

/* Each plugin stays loaded while the next is loaded and the one before is unloaded. */
static void *churn(void *first_seed)
{
    unsigned seed = (unsigned)(uintptr_t)first_seed;
    struct answer answers[2];
    void *before = NULL;

    for (int round = 0; round < ROUNDS; round++) {
        char *memory = malloc(1 + (size_t)rand_r(&seed) % 300000);
        void *plugin = load(rand_r(&seed) % PLUGINS);

        answers[round % 2] = loaders_answer(dlsym(plugin, "plugin"));
        held = &answers[round % 2];
        if (before != NULL)
            dlclose(before);
        before = plugin;
        wrong += held->map == NULL;
        compare(*held);
        compare((struct answer){.address = (uintptr_t)memory});
        free(memory);
    }
    held = NULL;
    dlclose(before);
    return NULL;
}

static void churn_in_threads(void)
{
    struct timeval period = {0, 200};
    pthread_t threads[THREADS];
    sigset_t alarm;

    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm, .sa_flags = SA_RESTART}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){period, period}, NULL);
    for (uintptr_t i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, churn, (void *)i);
    sigemptyset(&alarm);
    sigaddset(&alarm, SIGALRM);
    pthread_sigmask(SIG_BLOCK, &alarm, NULL);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    wrong += signals == 0;
}

/* A handle is the plugin's link map. */
static void *pairs[3][2];

/* The two link maps are used again at the list's end, so a walk between them skips the rest. */
static void move_to_end(int pair)
{
    void *first = pairs[pair][0], *second = pairs[pair][1];

    pairs[pair][1] = NULL;
    dlclose(first);
    dlclose(second);
    moved += load(2 * pair) == first && load(2 * pair + 1) == second;
}

long meddling_syscall(long number, ...)
{
    long words[6];
    va_list rest;

    va_start(rest, number);
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        words[i] = va_arg(rest, long);
    va_end(rest);
    for (int i = 0; i < 3 && number == SYS_process_vm_readv; i++)
        if (pairs[i][1] != NULL && ((const struct iovec *)words[3])->iov_base == pairs[i][1])
            move_to_end(i);
    return syscall(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}

static void search_while_meddling(void)
{
    for (int i = 0; i < 6; i++)
        pairs[i / 2][i % 2] = load(i);
    compare(loaders_answer(dlsym(load(6), "plugin")));
    printf("%ld pairs moved, ", (long)moved);
}

static void refuse_process_vm_readv(void)
{
    struct sock_filter rules[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
                                  BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_process_vm_readv, 0, 1),
                                  BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
                                  BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};

    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, rules}) != 0)
        abort();
}

/* An address is in a library, then in none, and then in the library that has taken its place. */
static void take_turns(void)
{
    for (int i = 0; i < 2 * PLUGINS; i++) {
        void *plugin = load(i / 2), *function = dlsym(plugin, "plugin");

        compare(loaders_answer(function));
        dlclose(plugin);
        compare(loaders_answer(function));
        compare(loaders_answer(function));
    }
}

int main(int count, char **arguments)
{
    const void *lasting[] = {(void *)main,
                             &asked,
                             (void *)qsort,
                             stdout,
                             &count,
                             NULL,
                             (void *)getauxval(AT_BASE),
                             (void *)getauxval(AT_SYSINFO_EHDR)};

    if (strcmp(arguments[1], "sandbox") == 0)
        refuse_process_vm_readv();
    for (size_t i = 0; i < 2 * sizeof lasting / sizeof *lasting; i++)
        compare(loaders_answer(lasting[i / 2]));
    if (strcmp(arguments[1], "meddled") == 0)
        search_while_meddling();
    else
        take_turns();
    if (strcmp(arguments[1], "threads") == 0)
        churn_in_threads();
    printf("%ld asked, %ld wrong\n", (long)asked, (long)wrong);
    return 0;
}
