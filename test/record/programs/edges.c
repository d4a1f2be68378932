/* Makes calls before main and after it. The program has its own allocator, which is traced too. */
#include "common.h"

#include <sys/mman.h>

#define HEAP_SIZE ((size_t)64 << 20)
#ifdef __cplusplus
#define NO_THROW noexcept
#else
#define NO_THROW
#endif

/* Like real allocators, this one reads a file and maps memory under its lock as it starts. */
TRACED void *allocate(size_t size)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static char *next;
    char byte;

    pthread_mutex_lock(&lock);
    if (next == NULL) {
        int fd = open("/etc/passwd", O_RDONLY);

        if (read(fd, &byte, 1) != 1)
            abort();
        close(fd);
        next = (char *)mmap(NULL, HEAP_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
                            -1, 0);
    }

    size_t *block = (size_t *)next + 2;

    next += 16 + (size + 15) / 16 * 16;
    block[-1] = size;
    pthread_mutex_unlock(&lock);
    return block;
}

TRACED void *malloc(size_t size) NO_THROW
{
    return allocate(size);
}

TRACED void free(void *block) NO_THROW
{
    (void)block;
    WORK();
}

/* Fresh pages are zero, and none is used twice. */
TRACED void *calloc(size_t count, size_t size) NO_THROW
{
    return malloc(count * size + 1);
}

TRACED void *realloc(void *block, size_t size) NO_THROW
{
    size_t old = block != NULL ? ((size_t *)block)[-1] : 0;
    void *moved = malloc(size + 1);

    return old > 0 ? memcpy(moved, block, old < size ? old : size) : moved;
}

TRACED void note(const char *moment)
{
    FILE *file = fopen("moments.txt", "a");

    fputs(moment, file);
    fclose(file);
    printf("%s", moment);
}

TRACED __attribute__((constructor)) void at_start(void)
{
    note("constructor\n");
}

TRACED __attribute__((destructor)) void at_end(void)
{
    note("destructor\n");
}

TRACED void on_leaving(void)
{
    note("atexit\n");
}

#ifdef __cplusplus
static struct object {
    ~object()
    {
        note("static\n");
    }
} object;
#endif

int main(void)
{
    atexit(on_leaving);
#ifndef __cplusplus
    note("static\n");
#endif
    return 0;
}
