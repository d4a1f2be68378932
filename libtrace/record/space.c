#include "libtrace/record/space.h"

#include "common/base/sys.h"
#include "libtrace/record/lock.h"
#include "libtrace/record/recorder.h"
#include "libtrace/record/stop.h"

#include <sys/resource.h>

/* The largest buffer is small enough to stay in a core's own cache beside the program's data. */
#define LARGEST_BUFFER ((size_t)256 * 1024)
/* The smallest one holds its header and the largest record. */
#define SMALLEST_BUFFER ((size_t)8 * 1024)
/* An 8-byte event takes up to this many bytes in OTF2. */
#define OTF2_BYTES_PER_WORD 13
#define LEAST_PACKED_BYTES_PER_WORD 2
/* The reserve is a tenth of the space that was free at the start. It is left to the program. */
#define RESERVE_DIVISOR 10
#define UNKNOWN_SPACE UINT64_MAX

static size_t buffer_size;
static uint64_t taken_bytes, free_at_start;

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

/* The converter's file for these words is larger than the spool's, and has the same limit. */
bool space_file_can_hold(uint64_t words)
{
    return words * OTF2_BYTES_PER_WORD + 2 * buffer_size <= space_file_size_limit();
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
    taken_bytes = 0;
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

/* Whether the disk has room for the whole run's OTF2 files beside its spool, and the reserve. */
static bool leaves_reserve(uint64_t own_words)
{
    struct statfs disk = {0};

    recorder_lock();

    long error = SYS(statfs, recorder.result, &disk);

    recorder_unlock();
    if (free_at_start == UNKNOWN_SPACE || error != 0)
        return true;

    uint64_t free_now = free_bytes(&disk);

    return free_now > words_of_run(own_words, free_now) * OTF2_BYTES_PER_WORD +
                          free_at_start / RESERVE_DIVISOR;
}

bool space_take(size_t size)
{
    uint64_t words = __atomic_add_fetch(&taken_bytes, size, __ATOMIC_RELAXED) / sizeof(uint64_t);
    uint64_t max_size = recorder.settings.max_size;

    if (max_size != 0 && words * OTF2_BYTES_PER_WORD > max_size)
        stop_recording(SPOOL_STOP_MAX_SIZE, 0);
    else if (!leaves_reserve(words))
        stop_recording(SPOOL_STOP_RESERVE, 0);
    else
        return true;
    return false;
}

void space_give_back(size_t size)
{
    __atomic_sub_fetch(&taken_bytes, size, __ATOMIC_RELAXED);
}
