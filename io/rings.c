#include "io/rings.h"

#include "common/base/sys.h"
#include "io/scratch.h"
#include "io/wrapper.h"

/* The time between two looks is at least this many times that of a look. */
#define REST_FACTOR 100
/* The first looks need no rest, so that a short run is searched at each of its few files. */
#define FREE_LOOKS 8

enum sign {
    URING_RING,
    AIO_RING,
    URING_LIBRARY,
    AIO_LIBRARY,
    SIGNS
};

/* No text has its first character again, so a failed match need not go back. */
static const char *const sign_texts[SIGNS] = {[URING_RING] = ":[io_uring]",
                                              [AIO_RING] = "/[aio]",
                                              [URING_LIBRARY] = "/liburing",
                                              [AIO_LIBRARY] = "/libaio."};

static _Atomic uint64_t looks, next_look;

/* `matched` is how much of `text` the end of the previous piece has matched. */
static uint8_t match(const char *text, uint8_t matched, const char *piece, long size)
{
    for (long at = 0; at < size && text[matched] != '\0'; at++)
        matched = piece[at] == text[matched] ? matched + 1 : piece[at] == text[0];
    return matched;
}

/* Returns a bit for each sign that the process's mappings show. */
static unsigned find_signs(void)
{
    char *piece = scratch_take();
    int fd = piece != NULL ? sys_open("/proc/thread-self/maps", O_RDONLY) : -1;
    uint8_t matched[SIGNS] = {0};
    unsigned found = 0;

    for (long size; fd >= 0 && (size = SYS(read, fd, piece, SCRATCH_SIZE)) > 0;)
        for (int sign = 0; sign < SIGNS; sign++)
            matched[sign] = match(sign_texts[sign], matched[sign], piece, size);
    if (fd >= 0)
        SYS(close, fd);
    scratch_return(piece);
    for (int sign = 0; sign < SIGNS; sign++)
        found |= (unsigned)(sign_texts[sign][matched[sign]] == '\0') << sign;
    return found;
}

/* A ring may be gone by the time of a look. Its library then counts as a sign, if a file was
 * idle. */
void rings_look(void)
{
    unsigned found = find_signs();

    if (looks == 0)
        found &= 1U << URING_RING | 1U << AIO_RING;
    if (found & (1U << URING_RING | 1U << URING_LIBRARY))
        tprof_note(
            IO_UNRECORDED
            "through io_uring was not recorded. The program has a ring, or has loaded liburing.");
    if (found & (1U << AIO_RING | 1U << AIO_LIBRARY))
        tprof_note(IO_UNRECORDED "through Linux AIO was not recorded. The program has a context "
                                 "for it, or has loaded libaio.");
}

void rings_look_at_idle_file(void)
{
    uint64_t start = tprof_now(), due = next_look;

    /* Only one thread looks at a time. */
    if (start < due || !atomic_compare_exchange_strong(&next_look, &due, UINT64_MAX))
        return;
    looks++;
    rings_look();
    next_look = looks < FREE_LOOKS ? 0 : start + REST_FACTOR * (tprof_now() - start);
}
