/* Allocates in known amounts. Each line that the tests look for bears a name in a comment. */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define MIB (1 << 20)

void *volatile kept[8];
static volatile size_t too_much = (size_t)-4096;

static void *churn(void *unused)
{
    for (int i = 0; i < 20000; i++) {
        void *volatile small = malloc(100); /* churn */

        free(small);
    }
    return unused;
}

static void build_peak(void)
{
    kept[0] = malloc(30 * MIB); /* grid */
    kept[1] = calloc(10, MIB);  /* halo */
    usleep(20000);
    free(kept[0]);
    free(kept[1]);
    usleep(20000);
}

static void use_other_calls(void)
{
    void *aligned = NULL;

    for (size_t size = 1000; size <= 4000; size += 1000)
        kept[2] = realloc(kept[2], size); /* grown */
    kept[3] = realloc(kept[2], too_much); /* refused */
    printf("%d %d\n", kept[3] == NULL, errno);
    errno = posix_memalign(&aligned, 64, 640); /* aligned */
    free(aligned);
    kept[4] = strdup((const char *volatile){"seven.."}); /* copied */
}

static void be_child(void)
{
    kept[5] = malloc(77); /* child */
    _exit(0);
}

int main(int count, char **arguments)
{
    const char *then = count > 1 ? arguments[1] : "";
    pthread_t threads[2];

    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, churn, NULL);
    for (int i = 0; i < 20 && strcmp(then, "fork") == 0; i++) {
        if (fork() == 0)
            be_child();
        wait(NULL);
    }
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    build_peak();
    use_other_calls();
    if (strcmp(then, "die") == 0) {
        kept[6] = malloc(100 * MIB); /* fatal */
        raise(SIGKILL);
    }
    return 0;
}
