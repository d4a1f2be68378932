/* Forks while another thread holds the loader's list of modules. The child then runs a thread of
 * its own, and exits. */
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static pthread_barrier_t turn;

static int hold_list(struct dl_phdr_info *module, size_t size, void *data)
{
    (void)module;
    (void)size;
    (void)data;
    pthread_barrier_wait(&turn);
    pthread_barrier_wait(&turn);
    return 1;
}

static void *list_modules(void *unused)
{
    dl_iterate_phdr(hold_list, NULL);
    return unused;
}

static void *do_nothing(void *unused)
{
    return unused;
}

int main(void)
{
    pthread_t thread;
    int status = 1;

#ifdef _OPENMP
#pragma omp parallel num_threads(1)
    getpid();
#endif
    pthread_barrier_init(&turn, NULL, 2);
    pthread_create(&thread, NULL, list_modules, NULL);
    pthread_barrier_wait(&turn);
    if (fork() == 0) {
        alarm(20);
        pthread_create(&thread, NULL, do_nothing, NULL);
        exit(pthread_join(thread, NULL));
    }
    pthread_barrier_wait(&turn);
    pthread_join(thread, NULL);
    wait(&status);
    return status != 0;
}
