/* Uses file descriptors in the scenario that the argument names. */
#include "check.h"
#include "scenes.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static char data[10000];

static int make(const char *name)
{
    int fd = open(name, O_RDWR | O_CREAT | O_TRUNC, 0644);

    CHECK(fd >= 0);
    return fd;
}

static void put(int fd, ssize_t size)
{
    CHECK(write(fd, data, size) == size);
}

static void duplicates(void)
{
    int first = make("first"), copy = dup(first), second, high;

    put(first, 1);
    close(first);
    second = make("second");
    CHECK(second == first);
    put(copy, 20);
    put(second, 300);
    high = fcntl(second, F_DUPFD_CLOEXEC, 500);
    CHECK(dup2(copy, second) == second);
    put(second, 4000);
    put(high, 5000);
}

static void results(void)
{
    struct stat status;
    int fd, count;

    unlink("made");
    umask(027);
    CHECK(open("missing", O_RDONLY) == -1);
    printf("%d\n", errno);
    errno = EDOM;
    fd = open("made", O_WRONLY | O_CREAT, 0765);
    put(fd, 10);
    close(fd);
    count = errno;
    CHECK(stat("made", &status) == 0);
    printf("%d %o\n", count, status.st_mode);
    fd = open("made", O_RDONLY);
    CHECK(read(fd, data, 5000) == 10);
    CHECK(write(fd, data, 7) == -1);
    printf("%d\n", errno);
}

static void use_pair(const int ends[2])
{
    put(ends[1], 50);
    CHECK(read(ends[0], data, 50) == 50);
}

static void no_disk(void)
{
    int ends[2], fd = make("disk");
    size_t size;
    char *text;
    FILE *memory = open_memstream(&text, &size);

    put(fd, 1);
    syscall(SYS_close, fd);
    CHECK(pipe(ends) == 0 && ends[0] == fd);
    use_pair(ends);
    fd = make("disk");
    put(fd, 2);
    closefrom(fd);
    CHECK(memfd_create("memory", 0) == fd);
    put(fd, 50);
    CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    use_pair(ends);
    put(open("/dev/null", O_WRONLY), 50);
    CHECK(fgets(data, 100, fopen("/proc/self/status", "r")) != NULL);
    CHECK(fputs("text", memory) >= 0 && fclose(memory) == 0);
    free(text);
}

static void names(void)
{
    int fd;

    mkdir("a folder", 0755);
    CHECK(symlink("a folder", "link") == 0 || errno == EEXIST);
    CHECK(chdir("link") == 0);
    put(make("../link/it's, \"odd\""), 1);
    fd = (int)syscall(SYS_openat, AT_FDCWD, "gone", O_WRONLY | O_CREAT, 0644);
    unlink("gone");
    put(fd, 2);
}

static void children(void)
{
    int fd = make("shared"), other = make("other");
    FILE *log = fopen("log", "w");

    for (int i = 0; i < 2000; i++)
        fputc('x', log);
    put(fd, 1);
    if (vfork() == 0) {  /* NOLINT(clang-analyzer-security.insecureAPI.vfork): what is tested */
        dup2(other, fd); /* NOLINT(clang-analyzer-unix.Vfork): as shells and Python do */
        close(other);
        _exit(0);
    }
    wait(NULL);
    put(fd, 20);
    put(other, 5);
    if (fork() == 0) {
        put(fd, 300);
        _exit(0);
    }
    wait(NULL);
    put(fd, 4000);
}

/* The child's handles get numbers far above the count of its own. */
static void late_child(void)
{
    int fd = make("parent");

    for (int i = 0; i < 3000; i++)
        close(dup(fd));
    if (fork() == 0) {
        put(dup(make("child")), 300);
        _exit(0);
    }
    wait(NULL);
}

static int alarm_fd;
static volatile sig_atomic_t alarms;

static void on_alarm(int number)
{
    (void)number;
    alarms += write(alarm_fd, data, 1) == 1;
}

static void signals(void)
{
    struct itimerval often = {{0, 200}, {0, 200}};
    int fd = make("main");

    alarm_fd = make("handler");
    signal(SIGALRM, on_alarm);
    setitimer(ITIMER_REAL, &often, NULL);
    for (int i = 0; i < 20000; i++)
        CHECK(pwrite(fd, data, 3, 0) == 3);
    while (alarms < 10)
        pause();
    signal(SIGALRM, SIG_IGN);
}

static void *write_forever(void *file)
{
    for (;;)
        fwrite(data, 1, sizeof data, file);
    return NULL;
}

/* A stream that stayed locked would hang fclose. */
static void cancellation(void)
{
    FILE *file = fopen("cancelled", "w");
    pthread_t thread;
    void *result;

    pthread_create(&thread, NULL, write_forever, file);
    pthread_cancel(thread);
    pthread_join(thread, &result);
    CHECK(result == PTHREAD_CANCELED && fclose(file) == 0);
}

static void loader_message(void)
{
    FILE *file;

    CHECK(dlopen("./no such library", RTLD_NOW) == NULL);
    file = fopen("between", "w");
    CHECK(fputs("text", file) >= 0 && fclose(file) == 0);
    puts(dlerror());
}

static void early_or_late(void)
{
    put(open("outside main", O_WRONLY | O_CREAT | O_APPEND, 0644), 4);
}

/* This runs before any library's constructor. */
static void before_all(int count, char **arguments)
{
    if (count > 1 && strcmp(arguments[1], "outside_main") == 0)
        put(open("/dev/null", O_WRONLY), 4);
}
static void (*const first)(int, char **)
    __attribute__((section(".preinit_array"), used)) = before_all;

static void outside_main(void)
{
    atexit(early_or_late);
}

int main(int count, char **arguments)
{
    static const struct scene scenes[] = {SCENE(duplicates),
                                          SCENE(results),
                                          SCENE(no_disk),
                                          SCENE(names),
                                          SCENE(children),
                                          SCENE(signals),
                                          SCENE(cancellation),
                                          SCENE(loader_message),
                                          SCENE(outside_main),
                                          SCENE(late_child),
                                          {0}};

    return play(scenes, count, arguments);
}
