/* Calls a library in each way that a linked file can. It is only read, never run. With -DLIBRARY it
 * is that library. */
#ifdef LIBRARY
int first(int x)
{
    return x + 1;
}

int second(int x)
{
    return x + 2;
}
#else
#define KEPT __attribute__((noinline))
#define CALLER(name, callee)                                                                       \
    int name(int x)                                                                                \
    {                                                                                              \
        return 3 * callee(x);                                                                      \
    }

int first(int x), second(int x), foreign(int x);
extern int (*pointer)(int x);

KEPT static int passes(int x)
{
    return first(x + 5);
}

KEPT int passes_again(int x)
{
    return passes(x * 7);
}

KEPT static int chooses(int x)
{
    return x > 3 ? first(x) : second(x);
}

CALLER(calls_first, first)
CALLER(calls_second, second)
CALLER(calls_foreign, foreign)
CALLER(calls_pointer, pointer)
CALLER(calls_passes, passes)
CALLER(calls_passes_again, passes_again)
CALLER(calls_chooses, chooses)
#endif
