/* Sums a stream's events, and picks out those that lie in windows (common/format/schedule.h). */
#ifndef TPROF_SUMS_WINDOWS_H
#define TPROF_SUMS_WINDOWS_H
#include "common/format/piece.h"
#include "common/sums/sums.h"

/* Set the first five members, and leave the others zero. */
struct windows {
    struct sums *sums;
    const struct schedule *schedule;
    /* Gets each piece of a window, with all but its check and its size. */
    void (*keep)(void *context, const struct piece *head, const uint64_t *state,
                 const uint64_t *words);
    void *context;
    uint64_t next_word; /* the place in the stream of the next event */

    uint32_t edge; /* none before this one begins or ends a window that is still to come */
    uint64_t left; /* the words that the open window may still take */
    struct piece open;
    struct words state; /* for the open window's first piece */
};

/* Like sums_add, up to the end of the words. A window that begins now takes `quota` words, and none
 * begins if that is 0. */
enum sums_stop windows_add(struct windows *windows, struct words *words, uint64_t quota,
                           uint64_t until);

/* How the room for a process's single events is divided. All are numbers of words. */

/* An event of one word takes about this many bytes in OTF2. After a gap, messages take more. */
#define OTF2_BYTES_PER_WORD 13
#define LATE_BYTES_PER_WORD 16

/* The windows get half of the room, or all of it if the user has chosen the one stretch. */
static inline uint64_t room_for_window(const struct schedule *schedule, uint64_t room)
{
    return room / LATE_BYTES_PER_WORD / (schedule_has_choice(schedule) ? 1 : 2 * SCHEDULE_WINDOWS);
}

/* The end gets an eighth, within a limit, since the converter sums it again. */
static inline uint64_t room_for_end(uint64_t room)
{
    uint64_t words = room / LATE_BYTES_PER_WORD / 8, most = UINT64_C(1) << 22;

    return words < most ? words : most;
}

/* The beginning gets what those two leave, and always enough to get past MPI_Init. */
static inline uint64_t room_for_beginning(const struct schedule *schedule, uint64_t room,
                                          uint64_t late_words)
{
    uint64_t taken = late_words * LATE_BYTES_PER_WORD, least = 256;
    uint64_t words = taken < room ? (room - taken) / OTF2_BYTES_PER_WORD : 0;

    return room == 0 || schedule_has_choice(schedule) ? 0 : words > least ? words : least;
}

/* A stream's share of `amount` is that of its words among all of its process's. */
static inline uint64_t room_share(uint64_t amount, uint64_t words, uint64_t all_words)
{
    return words < all_words ? (uint64_t)((unsigned __int128)amount * words / all_words) : amount;
}

#endif
