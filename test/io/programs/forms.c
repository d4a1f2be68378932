/* Makes the calls that _FORTIFY_SOURCE and 64-bit offsets rename. Their arguments are hidden from
 * the compiler, so that it keeps the checking forms. */
#include "check.h"

#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/uio.h>
#include <unistd.h>

static volatile size_t hundred = 100;
static volatile int read_only = O_RDONLY;
static char data[1000];

/* Writes 700 bytes in 5 calls and reads 800 in 6. */
static void use_descriptors(void)
{
    struct iovec two[] = {{data, 150}, {data, 50}};
    int fd = creat("posix", 0644);

    CHECK(write(fd, data, hundred) == 100);
    CHECK(writev(fd, two, 2) == 200);
    CHECK(pwrite(fd, data, hundred, 300) == 100);
    CHECK(pwritev(fd, two, 2, 400) == 200);
    CHECK(lseek(fd, 0, SEEK_END) == 600);
    CHECK(dprintf(fd, "%100d", fd) == 100);
    CHECK(fsync(fd) == 0 && fdatasync(fd) == 0 && close(fd) == 0);

    fd = open("posix", read_only);
    CHECK(read(fd, data, hundred) == 100);
    CHECK(pread(fd, data, hundred, 10) == 100);
    CHECK(readv(fd, two, 2) == 200);
    CHECK(preadv2(fd, two, 2, 0, 0) == 200);
    CHECK(close(fd) == 0);

    int copy = creat("copy", 0644);
    fd = openat(AT_FDCWD, "posix", read_only);
    CHECK(sendfile(copy, fd, NULL, hundred) == 100);
    CHECK(copy_file_range(fd, NULL, copy, NULL, hundred, 0) == 100);
}

/* Writes 121 bytes in 3 calls and reads 120 in 4. */
static void use_streams(void)
{
    FILE *file = fopen("stdio", "w+");
    char *line = NULL, word[8];
    size_t room = 0;

    CHECK(fwrite(data, 1, hundred, file) == 100);
    CHECK(fprintf(file, "%s\n%s\n", "first", "second") == 13);
    CHECK(fprintf(file, "%7d\n", 42) == 8);
    CHECK(fseek(file, 0, SEEK_SET) == 0);
    CHECK(fread(data, 1, hundred, file) == 100);
    CHECK(fgets(data, (int)hundred, file) != NULL);
    CHECK(getline(&line, &room, file) == 7);
    CHECK(fscanf(file, "%7s", word) == 1);
    CHECK(fclose(file) == 0);
    free(line);
}

int main(void)
{
    use_descriptors();
    use_streams();
    return 0;
}
