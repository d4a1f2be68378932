#include "tools/tprof/output/file.h"

#include "common/base/alloc.h"
#include "common/base/endings.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

struct output_file {
    FILE *stream;
    int descriptor, error;
    gzFile compressor; /* or NULL */
    char *path;        /* NULL for standard output */
    bool has_bytes;
    bool is_partial; /* whether it is written under another name, and not in place */
};

static struct output_file standard = {.descriptor = STDOUT_FILENO};

static void note_failure(struct output_file *file, bool failed)
{
    if (failed && file->error == 0)
        file->error = errno != 0 ? errno : EIO;
}

/* Nothing more is written after a failure, so that the output has no hole. */
static ssize_t write_bytes(void *cookie, const char *bytes, size_t size)
{
    struct output_file *file = cookie;

    file->has_bytes = true;
    for (size_t done = 0; done < size && file->error == 0;) {
        ssize_t count = file->compressor != NULL
                            ? (ssize_t)gzfwrite(bytes + done, 1, size - done, file->compressor)
                            : write(file->descriptor, bytes + done, size - done);

        note_failure(file, count == 0 || (count < 0 && errno != EINTR));
        done += count > 0 ? count : 0;
    }
    return (ssize_t)size;
}

static bool open_stream(struct output_file *file)
{
    file->stream = fopencookie(file, "w", (cookie_io_functions_t){.write = write_bytes});
    return file->stream != NULL;
}

void stdout_begin(void)
{
    /* Both signals would end tprof before it deletes what it has half written or copied. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* A closed descriptor must stay unwritable, and not pass to the next file that is opened. */
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);
    note_failure(&standard, !open_stream(&standard));
    if (standard.stream != NULL)
        stdout = standard.stream;
}

int stdout_error(void)
{
    fflush(stdout);
    /* NFS reports a failed write only when a descriptor is closed. */
    int copy = standard.has_bytes ? dup(STDOUT_FILENO) : -1;

    note_failure(&standard, copy >= 0 && close(copy) != 0);
    return standard.error != EPIPE ? standard.error : 0;
}

/* Only one file is written at a time, and its name has this process's id. */
static char partial_path[PATH_MAX];

static void delete_partial(void)
{
    unlink(partial_path);
}

static void delete_at_a_signal(void)
{
    at_ending_signal(delete_partial);
}

/* A device, a pipe, a link or a file of another owner or group must stay what it is, so it gets
 * no temporary file. */
static int open_temporary(struct output_file *file)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    struct stat old;
    bool exists = lstat(file->path, &old) == 0;

    if (exists && (!S_ISREG(old.st_mode) || old.st_nlink > 1 || old.st_uid != geteuid() ||
                   old.st_gid != getegid() || access(file->path, W_OK) != 0))
        return -1;
    if (snprintf(partial_path, PATH_MAX, "%s.partial-%d", file->path, getpid()) >= PATH_MAX)
        return -1;
    pthread_once(&once, delete_at_a_signal);

    int descriptor = open(partial_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                          exists ? S_IRUSR | S_IWUSR : DEFFILEMODE);

    if (descriptor < 0)
        return -1;
    if (exists)
        fchmod(descriptor, old.st_mode & ACCESSPERMS);
    file->is_partial = true;
    return descriptor;
}

static int open_descriptor(struct output_file *file)
{
    if (file->path == NULL)
        return dup(STDOUT_FILENO);

    int descriptor = open_temporary(file);

    return descriptor >= 0
               ? descriptor
               : open(file->path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, DEFFILEMODE);
}

struct output_file *output_open(const char *path, bool compressed)
{
    struct output_file *file = xcalloc(1, sizeof *file);

    file->path = strcmp(path, "-") != 0 ? xstrdup(path) : NULL;
    file->descriptor = open_descriptor(file);
    if (file->descriptor >= 0 && compressed)
        file->compressor = gzdopen(file->descriptor, "wb1");
    if (file->descriptor >= 0 && (!compressed || file->compressor != NULL) && open_stream(file))
        return file;
    note_failure(file, true);
    errno = output_close(file, false);
    return NULL;
}

FILE *output_stream(const struct output_file *file)
{
    return file->stream;
}

static void discard(struct output_file *file)
{
    if (file->is_partial)
        unlink(partial_path);
    /* Only a regular file can be emptied, and anything else refuses with EINVAL. */
    else if (file->path != NULL && file->descriptor >= 0)
        note_failure(file, truncate(file->path, 0) != 0 && errno != EINVAL);
}

int output_close(struct output_file *file, bool keep)
{
    if (file->stream != NULL)
        fclose(file->stream);
    if (file->compressor != NULL)
        note_failure(file, gzclose(file->compressor) != Z_OK);
    else if (file->descriptor >= 0)
        note_failure(file, close(file->descriptor) != 0);
    if (keep && file->error == 0 && file->is_partial)
        note_failure(file, rename(partial_path, file->path) != 0);
    if (!keep || file->error != 0)
        discard(file);

    int error = file->error != EPIPE ? file->error : 0;

    free(file->path);
    free(file);
    return error;
}
