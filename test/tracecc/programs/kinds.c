/* Functions of every kind. When optimising, those named tiny_* deserve no hooks. main calls each
 * work_* function once, unless a comment gives another count. */
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    SIZE = 100
};

static double values[SIZE], copy[SIZE];

static double tiny_square(double x)
{
    return x * x;
}

static double tiny_caller(double x)
{
    return tiny_square(x) + sqrt(x);
}

static double tiny_checked(int i)
{
    assert(i >= 0 && i < SIZE);
    return values[i];
}

static double tiny_three_rounds(const double *point)
{
    double sum = 0;

    for (int axis = 0; axis < 3; axis++)
        sum += point[axis];
    return sum;
}

double tiny_external(double x)
{
    return x + 1;
}

static void work_static_loop(int size)
{
    for (int i = 0; i < size; i++)
        values[i] = tiny_caller(i) + tiny_external(i);
}

static inline double work_inline_loop(int size)
{
    double sum = 0;

    for (int i = 0; i + 3 <= size; i++)
        sum += tiny_checked(i) + tiny_three_rounds(&values[i]);
    return sum;
}

static int work_goto(int n)
{
    int steps = 0;

    if (n % 2 != 0)
        goto odd;
even:
    n /= 2;
odd:
    steps++;
    if (--n > 0)
        goto even;
    return steps;
}

static void work_copy(int size)
{
    memcpy(copy, values, (size_t)size * sizeof values[0]);
}

/* main calls this three times. */
__attribute__((noinline)) static double work_noinline(double x)
{
    __asm__ volatile("");
    return x / 2;
}

/* This is called six times. */
static int work_recursion(int n)
{
    return n == 0 ? 1 : n * work_recursion(n - 1);
}

static void work_print(double value)
{
    printf("%g\n", value);
}

/* This function is the program's own, although a system header declares it. */
unsigned sleep(unsigned seconds)
{
    return fflush(stdout) + seconds;
}

static void work_calls_only(int size)
{
    sleep(0);
    work_static_loop(size);
    work_copy(size);
}

static void work_exit(void)
{
    exit(0);
}

int main(int argc, char **argv)
{
    int size = SIZE + 1 - argc;

    (void)argv;
    work_calls_only(size);
    work_print(work_inline_loop(size) + work_goto(size) + work_recursion(5) + copy[7] +
               work_noinline(1) + work_noinline(2) + work_noinline(3));
    work_exit();
}
