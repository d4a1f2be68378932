/* Multiplies matrices with the BLAS for 0.4 s of processor time. */
#include <time.h>

#define SIZE 120

void dgemm_(const char *, const char *, const int *, const int *, const int *, const double *,
            const double *, const int *, const double *, const int *, const double *, double *,
            const int *);

int main(void)
{
    static double factor[SIZE * SIZE], product[SIZE * SIZE];
    const int size = SIZE;
    const double one = 1, zero = 0;

    for (int i = 0; i < SIZE * SIZE; i++)
        factor[i] = i + 1;
    while (clock() < CLOCKS_PER_SEC * 2 / 5)
        dgemm_("N", "N", &size, &size, &size, &one, factor, &size, factor, &size, &zero, product,
               &size);
    return product[0] == 0;
}
