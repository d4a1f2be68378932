/* Loops that compilers do and do not vectorise. Each has a comment with its function's name on its
 * first line, and one with "end" on its last statement. */

/* No header is included, so that the file compiles for any processor. */
double pow(double, double), fabs(double), copysign(double, double);

#define KERNEL __attribute__((noinline))

KERNEL void triad(double *restrict a, const double *restrict b, const double *restrict c, long n)
{
    for (long i = 0; i < n; i++)  /* triad */
        a[i] = b[i] + 3.0 * c[i]; /* end */
}

KERNEL void may_overlap(double *a, const double *b, long n)
{
    for (long i = 0; i < n; i++)  /* may_overlap */
        a[i] = a[i] * 0.5 + b[i]; /* end */
}

KERNEL void quotient(float *restrict a, const float *restrict b, long n)
{
    for (long i = 0; i < n; i++) { /* quotient */
        float square = b[i] * b[i];

        a[i] = square / (b[i] + 1.0f); /* end */
    }
}

KERNEL void integers(int *restrict a, const int *restrict b, long n)
{
    for (long i = 0; i < n; i++) /* integers */
        a[i] = (b[i] >> 1) + 7;  /* end */
}

KERNEL void recurrence(double *restrict a, const double *restrict b, long n)
{
    for (long i = 1; i < n; i++)      /* recurrence */
        a[i] = a[i - 1] * 0.5 + b[i]; /* end */
}

KERNEL void signs(double *restrict a, const double *restrict b, long n)
{
    for (long i = 1; i < n; i++)                       /* signs */
        a[i] = copysign(fabs(a[i - 1] - b[i]), -b[i]); /* end */
}

KERNEL void powers(double *restrict a, const double *restrict b, long n)
{
    for (long i = 0; i < n; i++) /* powers */
        a[i] = pow(b[i], 1.7);   /* end */
}

KERNEL void histogram(double *restrict a, const int *restrict index, long n)
{
    for (long i = 0; i < n; i++) /* histogram */
        a[index[i]] += 1.0;      /* end */
}

KERNEL long search(const double *b, long n)
{
    long i = 0;

    for (; i < n; i++)         /* search */
        if (b[i] * b[i] > 1e9) /* end */
            break;
    return i;
}

static inline double smooth(double left, double middle, double right)
{
    return 0.25 * left + 0.5 * middle + 0.25 * right;
}

KERNEL void stencil(double *restrict a, const double *restrict b, long rows, long width)
{
    for (long row = 0; row < rows; row++) {
        const double *from = b + row * width;

        for (long i = 1; i < width - 1; i++)                                /* stencil */
            a[row * width + i] = smooth(from[i - 1], from[i], from[i + 1]); /* end */
    }
}

static inline void inlined(double *restrict a, const double *restrict b, long n)
{
    for (long i = 0; i < n; i++) /* inlined */
        a[i] = b[i] * b[i];      /* end */
}

KERNEL void inlines_twice(double *restrict a, double *restrict b, const double *restrict c, long n)
{
    inlined(a, c, n);
    inlined(b, c + 1, n - 1);
}

KERNEL void neighbours(double *restrict a, double *restrict b, const double *restrict c, long n)
{
    for (long i = 0; i < n; i++)      /* neighbours */
        a[i] = 2.5 / c[i];            /* end */
    for (long i = 1; i < n; i++)      /* neighbours */
        b[i] = b[i - 1] * 0.5 + a[i]; /* end */
}

KERNEL void parallel(double *restrict a, const double *restrict b, long n)
{
#pragma omp parallel for simd num_threads(1) /* parallel */
    for (long i = 0; i < n; i++)
        a[i] = b[i] / 3.0 + 1.0; /* end */
}
