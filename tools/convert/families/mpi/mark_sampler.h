/* Picks the marks from which the clocks of hosts are aligned (clock_align.h). A mark is the time at
 * which a message or a collective departs from this rank or arrives at it, with a key that names
 * the operation.
 *
 * There are too many to keep all. Both ends of a message compute the same key, and from it the same
 * chance to be kept, so the samples of two ranks overlap although neither sees the other's. */
#ifndef TPROF_CONVERT_FAMILIES_MPI_MARK_SAMPLER_H
#define TPROF_CONVERT_FAMILIES_MPI_MARK_SAMPLER_H
#include "common/base/intern.h"
#include "common/format/channels.h"
#include "tools/convert/process/conversion.h"
#include "tools/convert/process/timeline.h"

enum mark_side {
    MARK_DEPARTURE,
    MARK_ARRIVAL
};

struct mark_sampler {
    uint32_t rank;
    bool knows_all_sends; /* each one is either recorded or counted */
    bool has_lost_count;
    size_t budget;    /* how many marks may be kept */
    double threshold; /* a mark is kept if its cost is below this */
    struct intern channel_index;
    ARRAY(struct channel) channels;
    ARRAY(struct sampled_mark) kept;
};

void mark_sampler_begin(struct mark_sampler *sampler, const struct spool_process *header);

/* `comm` is the communicator's identity. A message's mark gets the timeline's current time. */
void mark_sampler_message(struct mark_sampler *sampler, const struct timeline *timeline,
                          uint64_t comm, const struct spool_message *message, enum mark_side side);
void mark_sampler_unrecorded(struct mark_sampler *sampler, const struct timeline *timeline,
                             uint64_t comm, const struct spool_unrecorded *record);
/* `begin` is 0 if the collective began in a gap. */
void mark_sampler_collective(struct mark_sampler *sampler, const struct timeline *timeline,
                             uint64_t comm, const struct spool_collective *collective,
                             struct spool_volume volume, uint64_t begin);

/* After a gap, says how many messages the thread has had on a lane, or NULL if that is unknown. */
void mark_sampler_resume(struct mark_sampler *sampler, const struct timeline *timeline,
                         uint64_t comm, const struct spool_lane *lane, const uint64_t *count);

/* Adds the kept marks to the digest, and frees the sampler. */
void mark_sampler_end(struct mark_sampler *sampler, struct conversion *conversion);

#endif
