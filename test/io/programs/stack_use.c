/* Prints, for each kind of I/O call, how many bytes of its thread's stack it used. The thread has
 * made its first event and its first note by then, and each call meets a new file. */
#include "check.h"

#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define PAINT 0xa5
#define DEPTH 32768

static struct stat status;
static FILE *file;
static int fd;

static void paint(void)
{
    volatile char below[DEPTH];

    for (size_t i = 0; i < sizeof below; i++)
        below[i] = (char)PAINT;
}

static void report(const char *name)
{
    const volatile unsigned char *top = __builtin_frame_address(0), *deepest = top - DEPTH + 512;

    while (*deepest == PAINT)
        deepest++;
    printf("%s %d\n", name, (int)(top - deepest));
}

#define MEASURE(name, call) (paint(), (void)(call), report(name))

static void *measure(void *unused)
{
    CHECK(mmap(NULL, 1, PROT_READ, MAP_SHARED, open("first", O_RDWR | O_CREAT, 0644), 0) !=
          MAP_FAILED);
    MEASURE("open", fd = open("data", O_RDWR | O_CREAT, 0644));
    MEASURE("write", write(fd, "x", 1));
    MEASURE("flock", lockf(fd, F_TLOCK, 0));
    MEASURE("mmap", mmap(NULL, 1, PROT_READ, MAP_SHARED, fd, 0));
    MEASURE("dup", fd = dup(fd));
    MEASURE("close", close(fd));
    fd = (int)syscall(SYS_openat, AT_FDCWD, "inherited", O_RDWR | O_CREAT, 0644);
    MEASURE("inherited", write(fd, "x", 1));
    MEASURE("missing", open("missing", O_RDONLY));
    MEASURE("stat", stat("data", &status));
    fd = (int)syscall(SYS_openat, AT_FDCWD, "..", O_RDONLY);
    MEASURE("fstatat", fstatat(fd, "other", &status, 0));
    MEASURE("opendir", opendir("."));
    MEASURE("fopen", file = fopen("stream", "w"));
    MEASURE("fputs", fputs("text", file));
    MEASURE("fprintf", fprintf(file, "%d", 1));
    MEASURE("fflush", fflush(NULL));
    MEASURE("fclose", fclose(file));
    return unused;
}

int main(void)
{
    pthread_t thread;

    CHECK(pthread_create(&thread, NULL, measure, NULL) == 0);
    return pthread_join(thread, NULL);
}
