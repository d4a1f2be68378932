#include "libtrace/record/piece_file.h"

#include "common/base/pages.h"
#include "common/base/sys.h"
#include "libtrace/record/side_task.h"
#include "libtrace/record/storage.h"

bool piece_buffer_add(piece_buffer *buffer, const struct piece *head, const uint64_t *state,
                      const uint64_t *words)
{
    if (!PAGES_RESERVE(*buffer, buffer->count + piece_bound(head) / sizeof(uint64_t) + 1))
        return false;
    buffer->count +=
        piece_write(head, state, words, (struct piece *)&buffer->items[buffer->count]) /
        sizeof(uint64_t);
    return true;
}

struct access {
    const struct piece_file *file;
    void *bytes;
    size_t size;
    uint64_t offset;
};

/* A network file system may report a failed write only when the file is closed. */
static int close_after(int fd, int error)
{
    int close_error = (int)SYS(close, fd);

    return error != 0 ? error : close_error;
}

static int write_bytes(void *argument)
{
    const struct access *write = argument;
    int fd = storage_open_file(write->file->stream, write->file->suffix);

    return fd < 0 ? fd
                  : close_after(fd, sys_write_at(fd, write->bytes, write->size, write->offset));
}

static int read_bytes(void *argument)
{
    const struct access *read = argument;
    int fd = storage_open_file(read->file->stream, read->file->suffix);
    long size = fd < 0 ? fd : SYS(pread64, fd, read->bytes, read->size, read->offset);

    return fd < 0 ? fd : close_after(fd, size == (long)read->size ? 0 : -EIO);
}

static int cut_bytes(void *argument)
{
    const struct access *cut = argument;
    int fd = storage_open_file(cut->file->stream, cut->file->suffix);

    return fd < 0 ? fd : close_after(fd, (int)SYS(ftruncate, fd, cut->offset));
}

int piece_file_append(struct piece_file *file, const piece_buffer *pieces)
{
    size_t size = pieces->count * sizeof *pieces->items;
    int error =
        with_descriptor(write_bytes, &(struct access){file, pieces->items, size, file->size});

    file->size += error == 0 ? size : 0;
    return error;
}

int piece_file_read(const struct piece_file *file, uint64_t offset, void *bytes, size_t size)
{
    return with_descriptor(read_bytes, &(struct access){file, bytes, size, offset});
}

void piece_file_truncate(struct piece_file *file, uint64_t size)
{
    if (with_descriptor(cut_bytes, &(struct access){.file = file, .offset = size}) == 0)
        file->size = size;
}

static int read_piece(const struct piece_file *file, uint64_t offset, piece_buffer *into)
{
    struct piece head = {0};
    int error = piece_file_read(file, offset, &head, sizeof head);

    if (error != 0 || head.size < sizeof head || head.size > file->size - offset)
        return error ?: -EBADMSG;
    into->count = head.size / sizeof *into->items;
    if (!PAGES_RESERVE(*into, into->count + 1))
        return -ENOMEM;
    error = piece_file_read(file, offset, into->items, head.size);
    return error ?: piece_is_whole((const void *)into->items, head.size) ? 0 : -EBADMSG;
}

int piece_file_rewrite(struct piece_file *file, piece_buffer *scratch, piece_copier *copy_piece,
                       void *context)
{
    struct piece_file copy = {file->stream, PIECES_DRAFT, 0};
    int error = 0;

    piece_file_truncate(&copy, 0);
    for (uint64_t offset = 0; offset < file->size && error == 0;
         offset += scratch->count * sizeof *scratch->items)
        error = read_piece(file, offset, scratch) ?: copy_piece(context, scratch, &copy);
    error = error ?: copy_piece(context, NULL, &copy);
    error = error ?: storage_rename_file(file->stream, copy.suffix, file->suffix);
    if (error == 0)
        file->size = copy.size;
    else
        piece_file_truncate(&copy, 0);
    return error;
}
