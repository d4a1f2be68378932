/* Runs one of each construct on two threads, and waits once for each kind of lock. */
#include "clock.h"

#include <omp.h>
#include <stdatomic.h>

static int sum;
/* It is told at the end, since writing the file would add to the time of the construct. */
static double in_single;

/* Both threads enter the loop first: leaving a critical section makes libomp forget the place of
 * the construct that the first thread is entering just then. */
__attribute__((noinline)) static void await_both(void)
{
    static _Atomic int arrived;

    for (arrived++; arrived < 2;)
        continue;
}

__attribute__((noinline)) static void share(int count)
{
#pragma omp for schedule(dynamic) // loop
    for (int i = 0; i < count; i++) {
        await_both();
#pragma omp critical // critical
        sum += i;
    }
#pragma omp for schedule(dynamic) ordered
    for (int i = 0; i < count; i++) {
#pragma omp ordered // ordered
        sum = sum % 1000 * 3 + i;
    }
#pragma omp sections
    {
#pragma omp section
        rest(1);
#pragma omp section
        rest(2);
    }
#pragma omp single // single
    in_single = rest(100);
#pragma omp master
    rest(1);
#pragma omp barrier
    rest(1);
}

/* The second thread asks only when the first one has the lock. */
static atomic_int stage;

UNTRACED void await_stage(int wanted)
{
    while (stage < wanted)
        rest(1);
}

UNTRACED void hold(int taken)
{
    stage = taken;
    await_stage(taken + 1);
    rest(150);
}

__attribute__((noinline)) static void contend(omp_lock_t *lock)
{
    int is_first = omp_get_thread_num() == 0;
    double asked;

    if (!is_first) {
        await_stage(1);
        sum += 1000 * omp_test_lock(lock);
        stage = 2;
    }
    asked = now();
    omp_set_lock(lock); // lock
    is_first ? hold(1) : tell("lock", now() - asked);
    omp_unset_lock(lock);

    if (!is_first) {
        await_stage(3);
        stage = 4;
    }
    asked = now();
#pragma omp critical(named) // named
    is_first ? hold(3) : tell("named", now() - asked);
    rest(1);
}

int main(void)
{
    omp_lock_t lock;
    omp_nest_lock_t nest;

    omp_init_lock(&lock);
    omp_init_nest_lock(&nest);
#pragma omp parallel num_threads(2)
    {
        share(10);
        contend(&lock);
        omp_set_nest_lock(&nest);
        omp_set_nest_lock(&nest);
        omp_unset_nest_lock(&nest);
        omp_unset_nest_lock(&nest);
    }
    tell("single", in_single);
    printf("%d\n", sum);
    return 0;
}
