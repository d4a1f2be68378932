#include "libtrace/record/reread.h"

#include "common/base/bounds.h"
#include "common/base/pages.h"
#include "libtrace/record/piece_file.h"

#include <errno.h>

struct rereading {
    size_t next, size; /* in `bytes` */
    uint64_t offset;   /* of what follows them in the file */
    size_t left;       /* words of an event that is not whole yet */
    uint8_t bytes[256 * 1024];
    uint64_t words[1 + SPOOL_WORDS(TPROF_MAX_PAYLOAD) + PACK_BLOCK];
};

static int sum_next_block(struct windows *cutter, const struct stream *stream,
                          struct rereading *from)
{
    size_t count = 0, size = unpack_block(from->bytes + from->next, from->size - from->next,
                                          from->words + from->left, &count);

    if (size == 0) {
        uint64_t offset = from->offset - (from->size - from->next);

        from->size = least_of(sizeof from->bytes, stream->spool_size - offset);
        from->next = 0;
        if (offset + from->size == from->offset)
            return -EBADMSG;
        from->offset = offset + from->size;
        return piece_file_read(&(struct piece_file){stream->number, "spool", 0},
                               sizeof *stream->header + offset, from->bytes, from->size);
    }

    struct words events = {from->words, from->left + count};

    if (windows_add(cutter, &events, 0, UINT64_MAX) != SUMS_OUT_OF_WORDS)
        return sums_have_failed(cutter->sums) ? -ENOMEM : -EBADMSG;
    for (size_t i = 0; i < events.count; i++)
        from->words[i] = events.items[i];
    from->left = events.count;
    from->next += size;
    return 0;
}

int reread_spool(struct windows *cutter, const struct stream *stream)
{
    if (cutter->next_word >= stream->header->spooled)
        return 0;

    struct rereading *from = pages_new(sizeof *from);
    int error = from != NULL ? 0 : -ENOMEM;

    while (error == 0 && cutter->next_word < stream->header->spooled)
        error = sum_next_block(cutter, stream, from);
    pages_free(from, sizeof *from);
    return error;
}
