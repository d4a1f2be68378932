/* Inline functions that no file defines. Such a program links only while they are inlined. */
#include <stdio.h>

inline int twice(int x)
{
    return 2 * x;
}

inline int digits(int x)
{
    int count = 0;

    for (; x > 0; x /= 10)
        count++;
    return count;
}

int main(int argc, char **argv)
{
    (void)argv;
    printf("%d\n", digits(twice(argc * 600)));
    return 0;
}
