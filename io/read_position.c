#include "io/read_position.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

static int64_t kernel_offset(const FILE *file)
{
    int saved_errno = errno;
    int64_t offset = syscall(SYS_lseek, file->_fileno, 0L, SEEK_CUR);

    errno = saved_errno;
    return offset;
}

/* The program's position minus the kernel's offset. Buffered input lies before that offset, and
 * buffered output after it. */
static int64_t buffered_distance(const FILE *file)
{
    if (file->_IO_write_ptr > file->_IO_write_base)
        return file->_IO_write_ptr - file->_IO_read_end;
    return file->_IO_read_ptr - file->_IO_read_end;
}

struct read_position read_position_begin(struct stream_call *current)
{
    struct stdio_stream *stream = current->stream;
    FILE *file = current->file;
    bool is_offset_set = file->_offset < 0;

    if (is_offset_set) {
        bool is_known = stream != NULL && stream->kernel_offset >= 0;

        file->_offset = is_known ? stream->kernel_offset : kernel_offset(file);
        if (stream != NULL)
            stream->kernel_offset = file->_offset;
    }
    return (struct read_position){file->_offset + buffered_distance(file), is_offset_set};
}

uint64_t read_position_end(struct stream_call *current, struct read_position mark)
{
    FILE *file = current->file;
    /* At the end of the file glibc forgets the offset. */
    int64_t position =
        (file->_offset >= 0 ? file->_offset : kernel_offset(file)) + buffered_distance(file);

    if (mark.is_offset_set)
        file->_offset = -1;
    return position > mark.position ? (uint64_t)(position - mark.position) : 0;
}
