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

/* From the kernel's offset to the program's. Output that is still buffered lies after it. */
static int64_t lead_of(const FILE *file)
{
    if (file->_IO_write_ptr > file->_IO_write_base)
        return file->_IO_write_ptr - file->_IO_read_end;
    return file->_IO_read_ptr - file->_IO_read_end;
}

struct input_mark input_begin(struct stream_call *current)
{
    struct stream *stream = current->stream;
    FILE *file = current->file;
    bool is_lent = file->_offset < 0;

    if (is_lent) {
        bool is_known = stream != NULL && stream->kernel_offset >= 0;

        file->_offset = is_known ? stream->kernel_offset : kernel_offset(file);
        if (stream != NULL)
            stream->kernel_offset = file->_offset;
    }
    return (struct input_mark){file->_offset + lead_of(file), is_lent};
}

uint64_t input_end(struct stream_call *current, struct input_mark mark)
{
    FILE *file = current->file;
    /* At the end of the file glibc forgets the offset. */
    int64_t position = (file->_offset >= 0 ? file->_offset : kernel_offset(file)) + lead_of(file);

    if (mark.is_lent)
        file->_offset = -1;
    return position > mark.position ? (uint64_t)(position - mark.position) : 0;
}
