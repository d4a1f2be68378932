/* crowd THREADS ROUNDS DEPTH: below DEPTH open calls, in each round, each thread calls `left` and
 * `right` on 255 paths each. The program has a clock of its own, by which it takes an hour. Record
 * it with TPROF_CLOCK=monotonic.
 */
#define _GNU_SOURCE 1
#include "own_clock.h"

#include <pthread.h>
#include <stdlib.h>

#define LEVELS 8

static pthread_barrier_t barrier;
static long threads, rounds, open_calls;

static void left(int depth), right(int depth);

UNTRACED static void go_on(int depth)
{
    passed_ns += 3600000000000 / (threads * rounds << (LEVELS + 1));
    if (depth < LEVELS) {
        left(depth + 1);
        right(depth + 1);
    }
}

static void left(int depth)
{
    go_on(depth);
}

static void right(int depth)
{
    go_on(depth);
}

static void descend(long calls)
{
    if (calls > 1)
        descend(calls - 1);
    for (long round = 0; calls <= 1 && round < rounds; round++) {
        go_on(0);
        pthread_barrier_wait(&barrier);
    }
}

static void *take_rounds(void *unused)
{
    descend(open_calls);
    return unused;
}

int main(int argc, char **argv)
{
    if (argc < 4)
        return 2;
    threads = strtol(argv[1], NULL, 10);
    rounds = strtol(argv[2], NULL, 10);
    open_calls = strtol(argv[3], NULL, 10);

    static pthread_t others[1024];

    pthread_barrier_init(&barrier, NULL, (unsigned)threads);
    for (long i = 1; i < threads; i++)
        pthread_create(&others[i], NULL, take_rounds, NULL);
    take_rounds(NULL);
    for (long i = 1; i < threads; i++)
        pthread_join(others[i], NULL);
    return 0;
}
