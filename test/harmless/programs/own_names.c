/* With -DLIBRARY, a library that uses names of the C library for things of its own. Without, a
 * program that uses that library. */
int printf(const char *format, ...);
double select(int a, int b, int c, int d, int e, int f, int g);
double signal(double phase);
int count(void);

#ifdef LIBRARY
int pause, wait, sleep, send, poll, sigset;

double select(int a, int b, int c, int d, int e, int f, int g)
{
    return a + b + c + d + e + f + g;
}

double signal(double phase)
{
    return 2 * phase;
}

int count(void)
{
    return ++pause + ++wait + ++sleep + ++send + ++poll + ++sigset;
}
#else
int main(void)
{
    printf("%g %g %d\n", select(1, 2, 3, 4, 5, 6, 700), signal(1.5), count());
    return 0;
}
#endif
