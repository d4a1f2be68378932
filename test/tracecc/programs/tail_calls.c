/* tail_calls COUNT loops through COUNT tail calls in each of several ways. It is C and C++. */
#include <stdio.h>
#include <stdlib.h>

#define KEEP __attribute__((noinline)) static

static volatile long steps;

KEEP long count_down(long left, long sum)
{
    steps = steps + 1;
    if (left == 0)
        return sum;
    if (left % 3 == 0)
        return count_down(left - 1, sum + 1);
    return count_down(left - 1, sum + 2);
}

KEEP long sum_to(long last)
{
    steps = steps + 1;
    return last == 0 ? 0 : last + sum_to(last - 1);
}

KEEP int is_odd(long number);

KEEP int is_even(long number)
{
    steps = steps + 1;
    return number == 0 ? 1 : is_odd(number - 1);
}

KEEP int is_odd(long number)
{
    steps = steps + 1;
    return number == 0 ? 0 : is_even(number - 1);
}

KEEP void tick(long left);
KEEP void tock(long left);

static void (*const handlers[])(long) = {tick, tock, tock, tick};

KEEP void tick(long left)
{
    steps = steps + 1;
    if (left > 1)
        handlers[left % 4](left - 1);
}

KEEP void tock(long left)
{
    steps = steps + 2;
    if (left > 1)
        handlers[left % 4](left - 1);
#ifdef __cplusplus
    else if (left < 0)
        throw left;
#endif
}

/* This tail call is in no cycle. */
KEEP int parity(long number)
{
    steps = steps + 1;
    return is_even(number);
}

int main(int count, char **arguments)
{
    long calls = count > 1 ? atol(arguments[1]) : 1;

    printf("%ld %ld %d\n", count_down(calls - 1, 0), sum_to(calls - 1), parity(calls - 1));
    tick(calls);
#ifdef __cplusplus
    try {
        tock(-calls);
    } catch (long thrown) {
        printf("%ld\n", thrown);
    }
#endif
    printf("%ld\n", steps);
}
