/* Reads a location's slices from its process's file of totals, and replays those in the view. */
#include "common/format/piece.h"
#include "tools/tprof/reader/replay.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const char CUT[] = "has a file of totals that is missing or cut off";

/* Returns -1 unless the file has all of the location's pieces. */
static int open_slices(struct stream *stream, const struct summed_location *summed)
{
    char *path = summed_file(stream->trace, summed);
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;
    bool is_known = file >= 0 && fstat(file, &status) == 0;

    note_read_error(stream->trace, is_known || means_absent(errno) ? 0 : errno);
    free(path);
    if (is_known && (uint64_t)status.st_size >= summed->entry->offset + summed->entry->size)
        return file;
    stream_damaged(stream, CUT);
    if (file >= 0)
        close(file);
    return -1;
}

/* Returns the bytes, to free, or NULL. */
static char *read_pieces(struct stream *stream, const struct summed_location *summed,
                         uint64_t offset, size_t size)
{
    int file = open_slices(stream, summed);
    char *bytes = file >= 0 ? xcalloc(size + 1, 1) : NULL;

    for (size_t done = 0; bytes != NULL && done < size;) {
        ssize_t count = pread(file, bytes + done, size - done, (off_t)(offset + done));

        if (count > 0) {
            done += (size_t)count;
            continue;
        }
        note_read_error(stream->trace, count < 0 ? errno : 0);
        stream_damaged(stream, CUT);
        free(bytes);
        bytes = NULL;
    }
    if (file >= 0)
        close(file);
    return bytes;
}

/* The slices must lie in the stream's life as the index has it, so that the file of another process
 * or run does not pass. Without `replay` they are only checked. */
static bool play_pieces(const struct totals_stream *entry, const char *bytes, size_t size,
                        struct replay *replay)
{
    ARRAY(uint64_t) words = {0};
    bool is_whole = true;

    for (size_t at = 0; at < size && is_whole;
         at += is_whole ? ((struct piece *)(bytes + at))->size : 0) {
        const struct piece *piece = (const void *)(bytes + at);

        is_whole = piece_is_whole(piece, size - at) && piece->state_words == 0 &&
                   piece_read(piece, ARRAY_RESERVE(words, piece->words + PACK_BLOCK));

        const struct totals_slice *slice = (const void *)words.items;

        is_whole = is_whole && totals_slice_is_whole(slice, piece->words) &&
                   (at > 0 || slice->begin == entry->first) && slice->end <= entry->last &&
                   (replay == NULL || replay_slice(replay, slice));
    }
    free(words.items);
    return is_whole;
}

/* Plays the one slice of the stream's whole life, or else the others. */
static void play_part(struct stream *stream, const struct summed_location *summed, bool is_one,
                      struct replay *replay)
{
    const struct totals_stream *entry = summed->entry;
    size_t size = is_one ? entry->whole_size : entry->size - entry->whole_size;
    char *bytes =
        read_pieces(stream, summed, entry->offset + (is_one ? 0 : entry->whole_size), size);

    if (bytes != NULL && !play_pieces(entry, bytes, size, replay))
        stream_damaged(stream, "has damaged totals");
    free(bytes);
}

void check_slices(struct stream *stream)
{
    const struct summed_location *summed = summed_location(stream->trace, stream->all.at.index);
    int file = open_slices(stream, summed);

    if (file < 0)
        return;
    close(file);
    if (stream->trace->reader->totals->checks_pieces) {
        play_part(stream, summed, true, NULL);
        play_part(stream, summed, false, NULL);
    }
}

void read_slices(struct stream *stream, bool needs_slices)
{
    const struct summed_location *summed = summed_location(stream->trace, stream->all.at.index);
    struct replay replay = {.stream = stream, .summed = summed};

    play_part(stream, summed, !needs_slices && !view_limits_time(&stream->trace->view), &replay);
    stream->found.events = stream->all.at.location->events;
    replay_free(&replay);
}
