/* Functions that take and return values in every kind of register, and keep some on the stack. */
#include <complex.h>
#include <stdarg.h>
#include <stdio.h>

#define SHAPE __attribute__((noinline))

typedef double narrow __attribute__((vector_size(16)));
#ifdef __AVX__
typedef double wide __attribute__((vector_size(32)));
#else
typedef narrow wide;
#endif

struct integers {
    long first, second;
};

struct mixed {
    long whole;
    double part;
};

SHAPE long shape_integers(long a, long b, long c, long d, long e, long f, long g)
{
    return a + 2 * b + 3 * c + 5 * d + 7 * e + 11 * f + 13 * g;
}

SHAPE double shape_doubles(double a, float b, double c, double d, double e, double f, double g,
                           double h, double i)
{
    return a + 2 * b + 3 * c + 5 * d + 7 * e + 11 * f + 13 * g + 17 * h + 19 * i;
}

SHAPE float shape_after_vector(narrow a, float b, wide c, double d)
{
    return (float)(a[1] + 2 * b + 3 * c[sizeof c / sizeof c[0] - 1] + 5 * d);
}

SHAPE wide shape_wide(wide a, double b)
{
    return a * b + b;
}

SHAPE struct integers shape_two_integers(long a, long b)
{
    return (struct integers){a + b, a - b};
}

#if defined __clang__ && defined __x86_64__
/* This also puts @@ into its symbol. */
__attribute__((vectorcall))
#endif
SHAPE static struct mixed
shape_mixed(struct mixed a)
{
    return (struct mixed){a.whole * 3, a.part * 5};
}

SHAPE double complex shape_complex(double complex a, float complex b)
{
    return a + 2 * b;
}

SHAPE long double shape_long_double(long double a)
{
    return a / 3;
}

SHAPE double shape_variadic(int count, ...)
{
    va_list numbers;
    double sum = 0;

    va_start(numbers, count);
    while (count-- > 0)
        sum = 2 * sum + va_arg(numbers, double);
    va_end(numbers);
    return sum;
}

/* A function that calls nothing may keep this array below its stack pointer. */
SHAPE long shape_leaf(long a)
{
    volatile long kept[12];

    for (int i = 0; i < 12; i++)
        kept[i] = a + i;
    return kept[0] + kept[11];
}

SHAPE double shape_early_return(double a, int depth)
{
    if (depth == 0)
        return a;
    return a * shape_early_return(a + 1, depth - 1) - depth;
}

SHAPE double shape_tail_call(double a, int depth)
{
#ifdef __clang__
    __attribute__((musttail))
#endif
    return shape_early_return(a + 1, depth);
}

int main(int argc, char **argv)
{
    long n = argc;
    double x = argc + 0.5;
    wide spread = {0};

    (void)argv;
    for (size_t i = 0; i < sizeof spread / sizeof spread[0]; i++)
        spread[i] = x + (double)i;

    wide scaled = shape_wide(spread, x);
    struct integers pair = shape_two_integers(n + 7, n);
    struct mixed both = shape_mixed((struct mixed){n, x});
    double complex z = shape_complex(x + I * x * 2, (float)x + I * (float)x * 3);

    printf("%ld\n", shape_integers(n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6));
    printf("%g\n", shape_doubles(x, (float)x + 1, x + 2, x + 3, x + 4, x + 5, x + 6, x + 7, x + 8));
    printf("%g\n", shape_after_vector((narrow){x, x + 1}, (float)x + 2, spread, x + 3));
    printf("%g %g\n", scaled[0], scaled[sizeof scaled / sizeof scaled[0] - 1]);
    printf("%ld %ld %ld %g %g %g\n", pair.first, pair.second, both.whole, both.part, creal(z),
           cimag(z));
    printf("%Lg %g\n", shape_long_double(x), shape_variadic(3, x, x + 1, x + 2));
    printf("%ld %g\n", shape_leaf(n), shape_tail_call(x, argc + 1));
    return 0;
}
