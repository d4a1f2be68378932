#include "libtrace/record/space.h"

#include "common/base/sys.h"
#include "common/sums/windows.h"
#include "libtrace/record/recorder.h"

#include <sys/resource.h>

/* The largest buffer is small enough to stay in a core's own cache beside the program's data. */
#define LARGEST_BUFFER ((size_t)256 * 1024)
/* The smallest one holds its header and the largest record. */
#define SMALLEST_BUFFER ((size_t)8 * 1024)
#define LEAST_PACKED_BYTES_PER_WORD 2
/* The reserve is a tenth of the space that was free at the start. It is left to the program. */
#define RESERVE_DIVISOR 10
#define UNKNOWN_SPACE UINT64_MAX

static size_t buffer_size;
static uint64_t free_at_start;

static uint64_t free_bytes(const struct statfs *disk)
{
    return disk->f_blocks == 0 ? UNKNOWN_SPACE : (uint64_t)disk->f_bavail * (uint64_t)disk->f_bsize;
}

uint64_t space_file_size_limit(void)
{
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};

    SYS(prlimit64, 0, RLIMIT_FSIZE, NULL, &limit);
    return limit.rlim_cur;
}

bool space_allows_a_buffer(void)
{
    return space_file_size_limit() >= SMALLEST_BUFFER;
}

/* The converter's file for a stream is larger than any of the spool, and has the same limit. */
uint64_t space_room_in_a_file(void)
{
    uint64_t limit = space_file_size_limit();

    if (limit == RLIM_INFINITY)
        return SPOOL_ALL_DETAIL;
    return limit > 2 * buffer_size ? limit - 2 * buffer_size : 0;
}

static bool is_small_beside_limits(size_t size)
{
    uint64_t max_size = recorder.settings.max_size ? recorder.settings.max_size : UINT64_MAX;

    return size <= free_at_start / 128 && size <= max_size / 512 &&
           size <= space_file_size_limit() / 8;
}

void space_start(const struct statfs *disk)
{
    free_at_start = free_bytes(disk);
    buffer_size = LARGEST_BUFFER;
    while (buffer_size > SMALLEST_BUFFER && !is_small_beside_limits(buffer_size))
        buffer_size /= 2;
}

size_t space_buffer_size(void)
{
    return buffer_size;
}

/* Estimates the words of the whole run. Every rank is assumed to have written as many as this one,
 * unless the disk has lost too little space for that to be true. */
static uint64_t words_of_run(uint64_t own_words, uint64_t free_now)
{
    uint64_t ranks = recorder.launcher.slots != 0 ? recorder.launcher.slots : 1;
    uint64_t used_bytes = free_at_start > free_now ? free_at_start - free_now : 0;
    uint64_t most_words = used_bytes / LEAST_PACKED_BYTES_PER_WORD;

    if (own_words * ranks < most_words)
        return own_words * ranks;
    return most_words > own_words ? most_words : own_words;
}

uint64_t space_words_on_disk(uint64_t words)
{
    struct statfs disk = {0};

    if (free_at_start == UNKNOWN_SPACE || SYS(statfs, recorder.result, &disk) != 0)
        return words;

    uint64_t free_now = free_bytes(&disk), reserve = free_at_start / RESERVE_DIVISOR;

    while (words > 0 && free_now <= words_of_run(words, free_now) * OTF2_BYTES_PER_WORD + reserve)
        words = words * 3 / 4;
    return words;
}
