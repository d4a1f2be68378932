/* Makes metadata calls in the scenario that the argument names. */
#include "check.h"
#include "scenes.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static struct stat status;

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* Prints the elapsed and the processor time of its calls. It examines the folder seldom, so that
 * hardly any delay can fall into that call and make it the costliest. */
static void rounds(void)
{
    double start = now();
    clock_t first = clock();

    CHECK(mkdir("step", 0755) == 0);
    for (int i = 0; i < 20000; i++)
        CHECK(rename("step", "done") == 0 && (i % 1000 > 0 || stat("done", &status) == 0) &&
              rename("done", "step") == 0);
    printf("%f %f\n", now() - start, (double)(clock() - first) / CLOCKS_PER_SEC);
}

static void on_open_file(int fd)
{
    struct flock lock = {.l_type = F_WRLCK};

    CHECK(fstat(fd, &status) == 0 && fchmod(fd, 0600) == 0 && futimens(fd, NULL) == 0);
    CHECK(posix_fallocate(fd, 0, 100) == 0 && ftruncate(fd, 10) == 0);
    CHECK(posix_fadvise(fd, 0, 0, POSIX_FADV_NORMAL) == 0);
    CHECK(flock(fd, LOCK_EX) == 0 && fcntl(fd, F_SETLKW, &lock) == 0 && lockf(fd, F_ULOCK, 0) == 0);
}

/* Makes each call once, and 25 on the path "file". */
static void each_call(void)
{
    char text[PATH_MAX];
    struct statx extended;
    struct statvfs disk;
    int fd = open("file", O_RDWR | O_CREAT, 0644);

    on_open_file(fd);
    CHECK(close(fd) == 0);
    CHECK(stat("file", &status) == 0 && lstat("file", &status) == 0);
    CHECK(fstatat(AT_FDCWD, "file", &status, 0) == 0 && statvfs("file", &disk) == 0);
    CHECK(statx(AT_FDCWD, "file", 0, STATX_SIZE, &extended) == 0 && extended.stx_size == 10);
    CHECK(access("file", R_OK) == 0 && faccessat(AT_FDCWD, "file", R_OK, 0) == 0);
    CHECK(chmod("file", 0644) == 0 && chown("file", getuid(), getgid()) == 0);
    CHECK(utimes("file", NULL) == 0 && utimensat(AT_FDCWD, "file", NULL, 0) == 0);
    CHECK(truncate("file", 5) == 0 && realpath("file", text) != NULL);
    CHECK(link("file", "hard") == 0 && symlink("file", "soft") == 0);
    CHECK(readlink("soft", text, sizeof text) == 4);
    CHECK(rename("file", "moved") == 0 && unlink("moved") == 0 && remove("hard") == 0);
    CHECK(unlinkat(AT_FDCWD, "soft", 0) == 0);
    CHECK(mkdir("folder", 0755) == 0 && rmdir("folder") == 0);
}

/* These are what a program calls that was built with an old glibc. */
static void old_forms(void)
{
    int (*old_stat)(int, const char *, struct stat *) = dlsym(RTLD_DEFAULT, "__xstat");
    int (*old_fstat)(int, int, struct stat *) = dlsym(RTLD_DEFAULT, "__fxstat64");
    int fd = open("file", O_RDWR | O_CREAT, 0644);

    CHECK(old_stat(0, "file", &status) == 0 && S_ISREG(status.st_mode));
    CHECK(old_fstat(0, fd, &status) == 0);
}

/* Names real/file in seven ways. "link" leads to "real". */
static void spellings(void)
{
    char absolute[PATH_MAX];
    int folder = open("link", O_RDONLY | O_DIRECTORY), fd = open("real/file", O_RDONLY);

    CHECK(stat("real/file", &status) == 0 && stat("./link//file", &status) == 0);
    CHECK(fstatat(dup(folder), "file", &status, 0) == 0);
    CHECK(fstatat(fd, "", &status, AT_EMPTY_PATH) == 0 && fstat(fd, &status) == 0);
    CHECK(realpath("real/file", absolute) != NULL && chdir("link") == 0);
    CHECK(stat("../link/file", &status) == 0 && stat(absolute, &status) == 0);
    CHECK(chdir("..") == 0 && lstat("link", &status) == 0);
}

static void listing(void)
{
    DIR *folder = opendir("real");
    int entries = 0;

    CHECK(folder != NULL);
    while (readdir(folder) != NULL)
        entries++;
    CHECK(entries == 3 && fsync(dirfd(folder)) == 0 && closedir(folder) == 0);
}

static void failures(void)
{
    static char endless[2 * PATH_MAX];
    const char *volatile nowhere = (const char *)8;
    int fd = open("file", O_RDONLY | O_CREAT, 0644);

    printf("%d\n", stat("missing", &status) == -1 ? errno : 0);
    printf("%d\n", open("missing", O_RDONLY) == -1 ? errno : 0);
    printf("%d\n", fopen("missing", "r") == NULL ? errno : 0);
    printf("%d\n", opendir("missing") == NULL ? errno : 0);
    printf("%d\n", ftruncate(fd, 0) == -1 ? errno : 0);
    printf("%d\n", stat(nowhere, &status) == -1 ? errno : 0);
    printf("%d\n", fstatat(-5, "missing", &status, 0) == -1 ? errno : 0);
    printf("%d\n", access(memset(endless, 'x', sizeof endless - 1), F_OK) == -1 ? errno : 0);
    errno = EDOM;
    printf("%d\n", lstat("file", &status) == 0 && fstat(fd, &status) == 0 ? errno : 0);
}

static void no_disk(void)
{
    DIR *folder = opendir("/proc/self");
    int ends[2];

    CHECK(stat("/proc/self/status", &status) == 0 && access("/dev", F_OK) == 0);
    CHECK(readdir(folder) != NULL && fstatat(dirfd(folder), "status", &status, 0) == 0);
    CHECK(closedir(folder) == 0 && pipe(ends) == 0 && fstat(ends[0], &status) == 0);
    CHECK(chdir("/proc") == 0 && stat("version", &status) == 0);
}

/* Asks for "missing/N" 1 + N % 3 times, for each N below 3,000. */
static void *ask_for_many(void *unused)
{
    char path[32];

    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < 3000; i++) {
            snprintf(path, sizeof path, "missing/%d", i);
            CHECK(i % 3 < round || access(path, F_OK) == -1);
        }
    }
    return unused;
}

static void many_paths(void)
{
    ask_for_many(NULL);
    raise(SIGKILL);
}

static void threads_and_child(void)
{
    pthread_t threads[3];

    for (int i = 0; i < 3; i++)
        CHECK(pthread_create(&threads[i], NULL, ask_for_many, NULL) == 0);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    if (fork() == 0) {
        ask_for_many(NULL);
        _exit(0);
    }
    wait(NULL);
}

static void many_files(void)
{
    char path[32];

    for (int i = 0; i < 20000; i++) {
        snprintf(path, sizeof path, "file%d", i);

        int fd = open(path, O_WRONLY | O_CREAT, 0644);

        CHECK(write(fd, "abc", 3) == 3 && close(fd) == 0 && unlink(path) == 0);
    }
}

static void die(int number)
{
    (void)number;
    raise(SIGKILL);
}

static void stuck_in_lock(void)
{
    int first = open("lock", O_RDWR | O_CREAT, 0644), second = open("lock", O_RDWR);

    CHECK(flock(first, LOCK_EX) == 0);
    signal(SIGALRM, die);
    alarm(1);
    flock(second, LOCK_EX);
}

int main(int count, char **arguments)
{
    static const struct scene scenes[] = {
        SCENE(rounds),        SCENE(each_call),  SCENE(old_forms),
        SCENE(spellings),     SCENE(listing),    SCENE(failures),
        SCENE(no_disk),       SCENE(many_paths), SCENE(threads_and_child),
        SCENE(stuck_in_lock), SCENE(many_files), {0}};

    return play(scenes, count, arguments);
}
