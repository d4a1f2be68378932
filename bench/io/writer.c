/* writer CALL COUNT [threaded]: makes COUNT calls of one kind, and prints the seconds that they
 * took and the bytes that they wrote. With a second thread, as under MPI, stdio takes locks. */
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Rewriting one cached page is the cheapest write that there is. */
static long write_pages(long count, int is_in_place)
{
    static char page[4096] = "text";
    int fd = creat("output", 0644);
    long bytes = 0;

    for (long i = 0; i < count; i++)
        bytes += is_in_place ? pwrite(fd, page, sizeof page, 0) : write(fd, page, sizeof page);
    close(fd);
    return bytes;
}

static long write_text(long count, int is_formatted)
{
    FILE *file = fopen("output", "w");
    long bytes;

    for (long i = 0; i < count && is_formatted; i++)
        fprintf(file, "%ld\n", i);
    for (long i = 0; i < count && !is_formatted; i++)
        fputc('x', file);
    bytes = ftell(file);
    fclose(file);
    return bytes;
}

static void *rest(void *unused)
{
    return unused;
}

int main(int count, char **arguments)
{
    pthread_t thread;
    double start;
    long bytes;

    if (count < 3)
        return 2;
    if (count > 3 && pthread_create(&thread, NULL, rest, NULL) == 0)
        pthread_join(thread, NULL);
    start = now();
    if (strstr(arguments[1], "write") != NULL)
        bytes = write_pages(atol(arguments[2]), strcmp(arguments[1], "pwrite") == 0);
    else
        bytes = write_text(atol(arguments[2]), strcmp(arguments[1], "fprintf") == 0);
    printf("%f %ld\n", now() - start, bytes);
    return 0;
}
