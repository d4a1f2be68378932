/* The main thread ends by pthread_exit. Another joins it, forks a team of its own, and ends last.
 */
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

static pthread_t main_thread;

static void count_team(int threads)
{
    int members = 0;

#pragma omp parallel num_threads(threads) reduction(+ : members)
    members++;
    printf("%d\n", members);
}

static void *outlive(void *unused)
{
    pthread_join(main_thread, NULL);
    usleep(50000);
    count_team(3);
    usleep(50000);
    puts("last");
    return unused;
}

int main(void)
{
    pthread_t thread;

    main_thread = pthread_self();
    count_team(2);
    pthread_create(&thread, NULL, outlive, NULL);
    pthread_exit(NULL);
}
