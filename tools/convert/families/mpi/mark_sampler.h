/* A sample of one rank's messages and collectives, from which the clocks of hosts are aligned.
 * Both ends of a message give it the same key and the same chance to be kept, so the samples of
 * two ranks overlap although neither sees the other's. */
#ifndef TPROF_CONVERT_FAMILIES_MPI_MARK_SAMPLER_H
#define TPROF_CONVERT_FAMILIES_MPI_MARK_SAMPLER_H
#include "common/base/intern.h"
#include "common/format/mpi.h"
#include "tools/convert/process/conversion.h"
#include "tools/convert/process/timeline.h"

enum mark_side {
    MARK_DEPARTURE,
    MARK_ARRIVAL
};

struct mark_sampler {
    uint32_t rank;
    size_t budget;
    double threshold;
    struct intern channel_index;
    ARRAY(struct channel) channels;
    ARRAY(struct sampled_mark) kept;
};

void mark_sampler_begin(struct mark_sampler *sampler, const struct spool_process *header);

/* `comm` is the communicator's identity. The time is the timeline's. */
void mark_sampler_message(struct mark_sampler *sampler, const struct timeline *timeline,
                          uint64_t comm, const struct spool_message *message, enum mark_side side);
void mark_sampler_collective(struct mark_sampler *sampler, uint64_t comm,
                             const struct spool_collective *collective, struct spool_volume volume,
                             uint64_t begin, uint64_t end);

/* Adds the sample to the digest and frees it. */
void mark_sampler_end(struct mark_sampler *sampler, struct conversion *conversion);

#endif
