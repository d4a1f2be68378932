/* A program in two halves, which are compiled apart: with -DINNER, and without. */
#include <setjmp.h>
#include <stdio.h>

int tiny_twice(int number);
void inner(void (*callback)(void));

#ifdef INNER
int tiny_twice(int number)
{
    return 2 * number;
}

__attribute__((noinline)) void inner(void (*callback)(void))
{
    callback();
    puts("back");
}
#else
static jmp_buf escape;
static volatile int sum;

__attribute__((noinline)) static void stay(void)
{
    sum++;
}

__attribute__((noinline)) static void jump(void)
{
    longjmp(escape, 1);
}

__attribute__((noinline)) static void outer(void)
{
    inner(stay);
    if (setjmp(escape) == 0)
        inner(jump);
    stay();
}

__attribute__((noinline)) static void in_team(void)
{
    for (int i = 0; i < 10; i++)
#pragma omp atomic
        sum += tiny_twice(i);
}

__attribute__((always_inline)) static inline void start_team(void)
{
#pragma omp parallel num_threads(3)
    {
        in_team();
#pragma omp barrier
    }
}

int main(void)
{
    outer();
    start_team();
    printf("%d\n", sum);
    return 0;
}
#endif
