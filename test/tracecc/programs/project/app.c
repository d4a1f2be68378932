#include <stdio.h>

long sum_below(int limit);

int main(void)
{
    printf("%ld\n", sum_below(100) + sum_below(10));
    return 0;
}
