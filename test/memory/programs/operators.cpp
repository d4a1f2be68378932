// Uses each kind of operator new, and prints which library serves it. As a plugin it has an
// operator of its own.
#include <cstdio>
#include <cstdlib>
#include <malloc.h>
#include <new>

struct alignas(256) wide {
    char bytes[512];
};

static int own_calls;

#ifdef PLUGIN
void *operator new(size_t size)
{
    own_calls++;
    return malloc(size);
}
#endif

extern "C" int run()
{
    long *volatile one = new long;                        /* one */
    char *volatile many = new char[1001];                 /* many */
    wide *volatile aligned = new wide;                    /* aligned */
    char *volatile quiet = new (std::nothrow) char[3000]; /* quiet */
    void *volatile plain = malloc(5000);                  /* plain */
    volatile size_t too_much = (size_t)1 << 60;

    // Each allocator rounds a size up in its own way.
    printf("%zu %zu %d\n", malloc_usable_size(many), malloc_usable_size(plain), own_calls);
    delete one;
    delete aligned;
    delete[] quiet;
    free(plain);
#ifndef PLUGIN
    try {
        many = new char[too_much];
        delete[] many;
    } catch (const std::bad_alloc &) {
        many = new char[77]; /* caught */
    }
#endif
    return 0;
}

#ifndef PLUGIN
int main()
{
    return run();
}
#endif
