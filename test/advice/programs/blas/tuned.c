/* A library with the shape of a tuned BLAS: its routine passes the work on to a kernel. */
__attribute__((noinline)) static void kernel(int size, const double *a, const double *b, double *c)
{
    for (int column = 0; column < size; column++)
        for (int k = 0; k < size; k++)
            for (int row = 0; row < size; row++)
                c[column * size + row] += a[k * size + row] * b[column * size + k];
}

void dgemm_(const char *transa, const char *transb, const int *m, const int *n, const int *k,
            const double *alpha, const double *a, const int *lda, const double *b, const int *ldb,
            const double *beta, double *c, const int *ldc)
{
    kernel(*m, a, b, c);
}
