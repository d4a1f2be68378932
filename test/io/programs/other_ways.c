/* Moves bytes without read and write, in the scenario that the argument names. */
#include "check.h"
#include "scenes.h"

#include <aio.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <ftw.h>
#include <linux/aio_abi.h>
#include <linux/io_uring.h>
#include <semaphore.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <wchar.h>

static char data[8192];

static int make(void)
{
    int fd = open("data", O_RDWR | O_CREAT | O_TRUNC, 0644);

    CHECK(fd >= 0);
    return fd;
}

static void mapping(void)
{
    int fd = make();
    char *bytes;

    CHECK(ftruncate(fd, sizeof data) == 0);
    bytes = mmap(NULL, sizeof data, PROT_WRITE, MAP_SHARED, fd, 0);
    CHECK(bytes != MAP_FAILED);
    memset(bytes, 'x', sizeof data);
    CHECK(msync(bytes, sizeof data, MS_SYNC) == 0 && munmap(bytes, sizeof data) == 0);
    close(fd);
}

static void inherited_mapping(void)
{
    CHECK(mmap(NULL, sizeof data, PROT_READ, MAP_SHARED, STDIN_FILENO, 0) != MAP_FAILED);
}

static void memory_only(void)
{
    int fd = make(), memory = memfd_create("memory", 0);

    CHECK(mmap(NULL, 4096, PROT_READ, MAP_SHARED, memory, 0) != MAP_FAILED);
    CHECK(mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, fd, 0) != MAP_FAILED);
    close(fd);
}

/* The ring is gone before the process ends. */
static void uring(void)
{
    struct io_uring_params parameters = {0};
    int fd = make(), ring = (int)syscall(SYS_io_uring_setup, 4, &parameters);
    void *queue = mmap(NULL, 64, PROT_READ, MAP_SHARED, ring, IORING_OFF_SQ_RING);

    CHECK(queue != MAP_FAILED);
    close(fd);
    munmap(queue, 64);
    close(ring);
}

/* The file is open until the process ends. */
static void linux_aio(void)
{
    aio_context_t context = 0;
    struct iocb request = {.aio_lio_opcode = IOCB_CMD_PWRITE,
                           .aio_fildes = (uint32_t)make(),
                           .aio_buf = (uintptr_t)data,
                           .aio_nbytes = 100};
    struct iocb *list = &request;
    struct io_event event;

    CHECK(syscall(SYS_io_setup, 1, &context) == 0 &&
          syscall(SYS_io_submit, context, 1, &list) == 1);
    CHECK(syscall(SYS_io_getevents, context, 1, 1, &event, NULL) == 1 && event.res == 100);
}

static struct aiocb request_for(int fd, int opcode, size_t size, off_t offset)
{
    return (struct aiocb){.aio_fildes = fd,
                          .aio_lio_opcode = opcode,
                          .aio_buf = data,
                          .aio_nbytes = size,
                          .aio_offset = offset};
}

static void await(const struct aiocb *request)
{
    CHECK(aio_suspend(&request, 1, NULL) == 0);
}

static sem_t notified;

static void on_completion(union sigval value)
{
    CHECK(aio_return(value.sival_ptr) == 4000);
    sem_post(&notified);
}

/* Writes 4,321 bytes in four requests, and reads 21 of them. */
static void posix_aio(void)
{
    int fd = make();
    struct aiocb one = request_for(fd, LIO_WRITE, 1, 0), other = request_for(fd, LIO_WRITE, 20, 1);
    struct aiocb *list[] = {&one, NULL, &other};

    CHECK(lio_listio(LIO_WAIT, list, 3, NULL) == 0);
    one = request_for(fd, LIO_NOP, 500, 0);
    CHECK(aio_read(&one) == 0);
    await(&one);
    CHECK(aio_error(&one) == 0 && aio_return(&one) == 21);
    one = request_for(fd, LIO_NOP, 300, 21);
    CHECK(aio_write(&one) == 0);
    while (aio_error(&one) == EINPROGRESS)
        usleep(1000);
    other = request_for(fd, LIO_NOP, 4000, 321);
    other.aio_sigevent =
        (struct sigevent){.sigev_notify = SIGEV_THREAD, .sigev_value.sival_ptr = &other};
    other.aio_sigevent.sigev_notify_function = on_completion;
    CHECK(sem_init(&notified, 0, 0) == 0 && aio_write(&other) == 0 && sem_wait(&notified) == 0);
    CHECK(aio_fsync(O_SYNC, &one) == 0);
    await(&one);
    one = request_for(open("data", O_RDONLY), LIO_NOP, 7, 0);
    CHECK(aio_write(&one) == 0);
    await(&one);
    CHECK(aio_error(&one) == EBADF);
}

static void forgotten_aio(void)
{
    static struct aiocb request;

    request = request_for(make(), LIO_NOP, 10, 0);
    CHECK(aio_write(&request) == 0);
}

static void words_and_errors(void)
{
    FILE *file = fopen("data", "w+");

    for (int i = 0; i < 3000; i++)
        CHECK(putw(i, file) == 0);
    rewind(file);
    for (int i = 0; i < 2000; i++)
        CHECK(getw(file) == i);
    errno = ENOENT;
    perror("first");
    errno = 12345;
    perror(NULL);
}

static void wide_output(void)
{
    CHECK(wprintf(L"%d\n", 42) == 3);
}

static int stop_at_file(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)path, (void)status, (void)place;
    return kind == FTW_F ? 7 : 0;
}

static void walks(void)
{
    FTS *walk = fts_open((char *[]){"top", NULL}, FTS_PHYSICAL, NULL);

    CHECK(walk != NULL);
    while (fts_read(walk) != NULL)
        continue;
    CHECK(errno == 0 && fts_close(walk) == 0 && nftw("top", stop_at_file, 4, 0) == 7);
}

int main(int count, char **arguments)
{
    static const struct scene scenes[] = {SCENE(mapping),
                                          SCENE(inherited_mapping),
                                          SCENE(memory_only),
                                          SCENE(uring),
                                          SCENE(linux_aio),
                                          SCENE(posix_aio),
                                          SCENE(forgotten_aio),
                                          SCENE(words_and_errors),
                                          SCENE(wide_output),
                                          SCENE(walks),
                                          {0}};

    return play(scenes, count, arguments);
}
