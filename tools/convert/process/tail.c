#include "tools/convert/process/tail.h"

#include "tools/convert/checked_files.h"
#include "tools/convert/failure.h"
#include "tools/convert/process/stream_reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A live process may overwrite both halves while they are read. */
#define MAX_READS 16

bool tail_exists(const struct spool_files *files, uint32_t stream)
{
    if (!spool_files_may_have(files, stream, "spool") &&
        !spool_files_may_have(files, stream, PIECES_TAIL(0)))
        return false;

    char *name = xasprintf("%" PRIu32 ".%s", stream, PIECES_TAIL(0));
    bool exists = checked_exists(files->folder, name);

    free(name);
    return exists;
}

static const struct piece *checkpoint_of(const piece_list *half)
{
    return half->count > 0 ? (const void *)half->items : NULL;
}

static uint64_t end_of(const struct tail *tail)
{
    return tail_checkpoint(tail)->first_word + tail->events.count;
}

static void add_events(struct tail *tail, const uint64_t *words, size_t count)
{
    if (count > 0)
        memcpy(ARRAY_RESERVE(tail->events, tail->events.count + count) + tail->events.count, words,
               count * sizeof *words);
    tail->events.count += count;
}

/* Goes on with a half, or else begins anew with its checkpoint. */
static void add_half(struct tail *tail, const piece_list *half)
{
    const struct piece *checkpoint = checkpoint_of(half);
    struct unpacked unpacked = {0};

    if (checkpoint == NULL)
        return;
    if (tail_checkpoint(tail) == NULL || checkpoint->first_word != end_of(tail)) {
        tail->checkpoint.count = tail->events.count = 0;
        pieces_copy(&tail->checkpoint, checkpoint);
    }
    EACH_PIECE (piece, *half) {
        if (piece == checkpoint)
            continue;
        if (piece->first_word != end_of(tail) || piece->state_words > 0 ||
            !pieces_unpack(piece, &unpacked))
            break;
        add_events(tail, unpacked.words.items, unpacked.words.count);
    }
    free(unpacked.memory.items);
}

/* The buffer is read first, so the files have at least all that came before it. */
static void read_once(struct tail *tail, const struct spool_files *files, uint32_t stream)
{
    struct stream_reader reader;

    tail->checkpoint.count = tail->events.count = 0;
    tail->is_damaged = true;
    if (!stream_reader_open(&reader, files, stream))
        return;

    piece_list halves[] = {pieces_read(files->folder, stream, PIECES_TAIL(0)),
                           pieces_read(files->folder, stream, PIECES_TAIL(1))};
    bool is_first_newer =
        halves[0].count > 0 && halves[1].count > 0 &&
        checkpoint_of(&halves[0])->first_word > checkpoint_of(&halves[1])->first_word;

    tail->header = reader.header;
    add_half(tail, &halves[is_first_newer]);
    add_half(tail, &halves[!is_first_newer]);
    if (tail_checkpoint(tail) != NULL && end_of(tail) >= reader.header.spooled) {
        uint64_t known = end_of(tail) - reader.header.spooled;

        if (known < reader.buffered.count)
            add_events(tail, reader.buffered.items + known, reader.buffered.count - known);
        tail->is_damaged = reader.is_cut;
    }
    free(halves[0].items);
    free(halves[1].items);
    stream_reader_close(&reader);
}

struct tail *tail_read(const struct spool_files *files, uint32_t stream)
{
    if (!tail_exists(files, stream))
        return NULL;

    struct tail *tail = xcalloc(1, sizeof *tail);

    ARRAY_RESERVE(tail->events, 1);
    for (int reads = 0; reads < MAX_READS && !failure_is_noted(); reads++) {
        read_once(tail, files, stream);
        if (!tail->is_damaged)
            break;
    }
    /* The process may have died within its first checkpoint. N.spool is whole then. */
    if (tail_checkpoint(tail) != NULL)
        return tail;
    tail_free(tail);
    return NULL;
}

void tail_free(struct tail *tail)
{
    if (tail == NULL)
        return;
    free(tail->checkpoint.items);
    free(tail->events.items);
    free(tail);
}
