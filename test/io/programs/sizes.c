/* Writes requests of known sizes, and prints the seconds that it measured around them. */
#include "check.h"

#include <fcntl.h>
#include <time.h>
#include <unistd.h>

static char data[1 << 20];

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void checkpoint(const char *name, ssize_t size, int count)
{
    int fd = creat(name, 0644);

    for (int i = 0; i < count; i++)
        CHECK(write(fd, data, size) == size);
    close(fd);
}

int main(void)
{
    double start = now();

    checkpoint("large", sizeof data, 32);
    printf("%f\n", now() - start);
    checkpoint("below", 4095, 3);
    checkpoint("page", 4096, 5);
    checkpoint("empty", 0, 7);
    return 0;
}
