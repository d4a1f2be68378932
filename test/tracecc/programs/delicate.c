/* Has three things that hooks could upset: a function that the loader calls, one without a frame,
 * and the floating-point flags. With an argument, it also reads a variable whose function has
 * returned. */
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>

static int plus_one(int number)
{
    return number + 1;
}

__attribute__((noinline, used)) static int (*resolve(void))(int)
{
    return plus_one;
}

int resolved(int number) __attribute__((ifunc("resolve")));

#ifdef __x86_64__
__attribute__((naked, noinline)) int bare(int number)
{
    __asm__("lea 1(%rdi), %eax\nret");
}
#else
#define bare plus_one
#endif

static int *volatile escaped;

__attribute__((noinline)) static void frequent(int size)
{
    void *volatile block = malloc(size);

    free(block);
    escaped = &size; // NOLINT(clang-analyzer-core.StackAddressEscape): the fault to be found
}

int main(int argc, char **argv)
{
    (void)argv;
    for (int i = 0; i < 250000; i++)
        frequent(1 + i % 9000);
    printf("%d %d, flags %x\n", resolved(argc), bare(argc), fetestexcept(FE_ALL_EXCEPT));
    return argc > 1 && *escaped < 0;
}
