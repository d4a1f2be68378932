/* files MODE STEPS [kill|wait] repeats file I/O. With `wait` it then reads its input to the end.
 *
 * mixed:  each step makes every kind of call that totals tell apart.
 * halves: the same, with a sleep of half a second after half of the steps.
 * handed: each step writes 70 bytes, from one of two lines, and another thread waits for that.
 * same:   each step opens the file "log" and writes 10 bytes, and 5 more through a duplicate.
 * new:    the same with a new file, which is then deleted. It also writes 1 byte to "kept". */
#include "../../io/programs/check.h"

#include <aio.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static char data[20000];
static int kept, saved;
static struct aiocb handed;
static sem_t begun, ended;

static void await(struct aiocb *request)
{
    while (aio_error(request) == EINPROGRESS)
        aio_suspend((const struct aiocb *[]){request}, 1, NULL);
    CHECK(aio_return(request) == (ssize_t)request->aio_nbytes);
}

static void *complete_for_main(void *unused)
{
    while (sem_wait(&begun) == 0) {
        await(&handed);
        sem_post(&ended);
    }
    return unused;
}

static void use_posix(int step)
{
    int fd = open("plain", O_RDWR | O_CREAT, 0600), copy = dup(fd);

    CHECK(write(fd, data, (size_t)1 << step % 15) > 0);
    CHECK(lseek(fd, 0, SEEK_SET) == 0 && read(copy, data, sizeof data) > 0);
    CHECK(dup2(fd, copy) == copy && fstat(copy, &(struct stat){0}) == 0);
    CHECK(munmap(mmap(NULL, 100, PROT_READ, MAP_PRIVATE, fd, 0), 100) == 0);
    CHECK(close(copy) == 0 && close(fd) == 0);
    CHECK(read(kept, data, 1) < 0 && open("missing", O_RDONLY) < 0 && access("plain", R_OK) == 0);
}

static void use_stdio(int step)
{
    FILE *file = fopen("text", "r+");

    for (int line = 0; line < 10; line++)
        fprintf(file, "%d\n", step);
    fflush(file);
    CHECK(fseek(file, 0, SEEK_SET) == 0 && fread(data, 1, 10, file) == 10 && fclose(file) == 0);
}

static void use_aio(void)
{
    struct aiocb first = {.aio_fildes = kept, .aio_buf = data, .aio_nbytes = 70}, second = first;

    handed = first;
    handed.aio_nbytes = 5000;
    CHECK(aio_write(&first) == 0);
    CHECK(aio_write(&second) == 0);
    CHECK(aio_write(&handed) == 0 && sem_post(&begun) == 0);
    await(&second);
    await(&first);
    CHECK(sem_wait(&ended) == 0);
}

static void hand_over_rarely(void)
{
    CHECK(aio_write(&handed) == 0);
}

static void hand_over(int step)
{
    handed = (struct aiocb){.aio_fildes = kept, .aio_buf = data, .aio_nbytes = 70};
    if (step % 3 == 0)
        hand_over_rarely();
    else
        CHECK(aio_write(&handed) == 0);
    CHECK(sem_post(&begun) == 0 && sem_wait(&ended) == 0);
}

static void use_once(const char *name)
{
    int fd = open(name, O_WRONLY | O_CREAT, 0600), copy = dup(fd), ends[2];

    CHECK(write(fd, data, 10) == 10 && lseek(fd, 0, SEEK_SET) == 0 && close(fd) == 0);
    CHECK(write(copy, data, 5) == 5 && close(copy) == 0);
    CHECK(stat(name, &(struct stat){0}) == 0);
    CHECK(pipe(ends) == 0 && close(ends[0]) == 0 && close(ends[1]) == 0);
    /* Each of these duplicates is one of the last. */
    copy = dup(saved);
    CHECK(close(saved) == 0);
    saved = copy;
}

static void take_step(const char *mode, int step)
{
    char name[32];

    if (strcmp(mode, "mixed") == 0 || strcmp(mode, "halves") == 0) {
        use_posix(step);
        use_stdio(step);
        if (step % 10 == 0)
            use_aio();
    } else if (strcmp(mode, "handed") == 0) {
        hand_over(step);
    } else if (strcmp(mode, "same") == 0) {
        use_once("log");
    } else {
        snprintf(name, sizeof name, "step-%d", step);
        use_once(name);
        CHECK(unlink(name) == 0 && pwrite(kept, data, 1, 0) == 1);
    }
}

int main(int count, char **arguments)
{
    pthread_t thread;

    kept = open("kept", O_WRONLY | O_CREAT, 0600);
    saved = dup(kept);
    CHECK(close(creat("text", 0600)) == 0);
    CHECK(sem_init(&begun, 0, 0) == 0 && sem_init(&ended, 0, 0) == 0);
    CHECK(pthread_create(&thread, NULL, complete_for_main, NULL) == 0);
    for (int step = 0, steps = atoi(arguments[2]); step < steps; step++) {
        if (step == steps / 2 && strcmp(arguments[1], "halves") == 0)
            usleep(500000);
        take_step(arguments[1], step);
    }
    if (count > 3 && strcmp(arguments[3], "kill") == 0)
        raise(SIGKILL);
    if (count > 3)
        CHECK(puts("ready") >= 0 && fflush(stdout) == 0 && read(0, data, 1) == 0);
    return 0;
}
