/* An allocator that, as it starts, reads a file through stdio, which allocates, and maps memory. */
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define HEADER 16

static char *arena;
static _Atomic size_t used;

static void start(void)
{
    char line[80];
    FILE *options;

    close(open("options", O_RDONLY));
    arena = mmap(NULL, 1 << 28, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    options = fopen("options", "r");
    while (options != NULL && fgets(line, sizeof line, options) != NULL)
        continue;
}

void *malloc(size_t size)
{
    char *block;

    if (size >= 1 << 27)
        return NULL;
    if (arena == NULL)
        start();
    block = arena + atomic_fetch_add(&used, (size / HEADER + 2) * HEADER) + HEADER;
    memcpy(block - HEADER, &size, sizeof size);
    return block;
}

void *calloc(size_t count, size_t size)
{
    return malloc(count * size);
}

void *realloc(void *old, size_t size)
{
    void *block = malloc(size);
    size_t old_size = 0;

    if (old != NULL && block != NULL) {
        memcpy(&old_size, (char *)old - HEADER, sizeof old_size);
        memcpy(block, old, old_size < size ? old_size : size);
    }
    return block;
}

void free(void *block)
{
    (void)block;
}
