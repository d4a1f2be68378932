/* How a message or a collective finds its partner although earlier ones are only in the totals.
 *
 * Messages are paired by their order on a channel. A program may use a new tag at every step, so
 * they are not counted by channel but by "lane": a communicator, a sender, a receiver and a class
 * of tags. Each side keeps a lane's count and the sum of the hashes of its tags. Where both agree,
 * the two sides have had the same number of messages with each tag, and order holds from there on.
 * The numbers here are stored in spools and archives: add, never renumber. */
#ifndef TPROF_FORMAT_CHANNELS_H
#define TPROF_FORMAT_CHANNELS_H
#include "common/format/mpi.h"

#define TAG_CLASSES 64

static inline uint64_t tag_hash(uint32_t tag)
{
    return tag < TAG_CLASSES ? 0 : spool_mix(0, tag);
}

/* One side of a lane. A communicator's collectives are a lane too, with a peer and class of 0. */
struct spool_lane {
    uint32_t side; /* SPOOL_UNRECORDED_SENDS, RECEIVES or COLLECTIVES */
    uint32_t comm, peer, tag_class;
};

/* The payload of SPOOL_MPI_CHANNEL: what a thread has sent, received or ended there so far. */
struct spool_lane_count {
    struct spool_lane lane;
    uint64_t count, tags;
    uint64_t latest; /* a receive with a higher request was posted after all that are counted */
};

/* The collectives that are counted are the blocking ones in which ranks can wait for each other. */
static inline bool is_counted_operation(uint32_t operation)
{
    return operation < SPOOL_CREATE && operation != SPOOL_SCAN && operation != SPOOL_EXSCAN;
}

/* After a gap, an archive has these as TPROF::UNRECORDED::KIND. doc/format.md has their fields. */
enum late_kind {
    /* Each stands for the OTF2 record of that name. */
    LATE_SEND = 16,
    LATE_RECV,
    LATE_ISEND,
    LATE_ISEND_COMPLETE,
    LATE_IRECV_REQUEST,
    LATE_IRECV,
    LATE_REQUEST_CANCELLED,
    LATE_COLLECTIVE_END,
    LATE_COLLECTIVE_REQUEST,
    LATE_COLLECTIVE_COMPLETE,

    /* What the thread had on a lane when the gap ended. The order is that of the sides. */
    EARLIER_SENDS = 32,
    EARLIER_RECEIVES,
    EARLIER_COLLECTIVES,
    EARLIER_REQUEST, /* a receive that was pending then */
};

#endif
