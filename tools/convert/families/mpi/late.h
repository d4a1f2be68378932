/* Writes the messages, requests and collectives that follow a gap (process/stretches.h).
 *
 * Viewers pair OTF2's records by their order, which a gap breaks. So these are "late" records:
 * parameters that only tprof reads. Before its first use of a lane (common/format/channels.h) after
 * a gap, a thread says what it has had there so far. doc/format.md describes the records. */
#ifndef TPROF_CONVERT_FAMILIES_MPI_LATE_H
#define TPROF_CONVERT_FAMILIES_MPI_LATE_H
#include "tools/convert/families/mpi/mark_sampler.h"
#include "tools/convert/families/mpi/unrecorded.h"

/* Set the first two members, and leave the others zero. */
struct late_writer {
    struct unrecorded_writer *unrecorded;
    struct mark_sampler *marks;

    /* Of a summed process */
    uint32_t threads;    /* that have records of MPI */
    bool has_lost_count; /* and that is still to be written */

    /* The state after the thread's latest gap */
    bool lacks_lanes;
    struct intern lane_index;
    ARRAY(struct known_lane) lanes;
    ARRAY(struct spool_pending) receives;
};

/* The threads of a process may share a channel, and their first gaps begin at different times. So
 * if several use MPI, all their records are late. */
static inline bool late_applies(const struct late_writer *writer, const struct timeline *timeline)
{
    return timeline->is_after_gap || writer->threads > 1;
}

/* Gets the sums of each of a summed process's threads, before any event. */
void late_see_sums(struct late_writer *writer, const struct sums *sums);

/* These take the records of a state. `comm` is the identity of the communicator. */
void late_read_lane(struct late_writer *writer, struct timeline *timeline, uint64_t comm,
                    const struct spool_lane_count *count);
void late_read_pending(struct late_writer *writer, const struct spool_pending *pending);
void late_read_state(struct late_writer *writer, struct timeline *timeline,
                     const struct spool_mpi_state *state);
void late_forget_state(struct late_writer *writer);

void late_write_message(struct late_writer *writer, struct timeline *timeline, uint64_t comm,
                        enum late_kind kind, const struct spool_posted_message *posted,
                        bool is_freed);
void late_write_request(struct late_writer *writer, struct timeline *timeline, enum late_kind kind,
                        uint64_t request);
void late_write_collective(struct late_writer *writer, struct timeline *timeline,
                           enum late_kind kind, const struct spool_posted_collective *done);

/* Call this before such a record is written, whether or not a gap precedes it. */
void late_prepare_unrecorded(struct late_writer *writer, struct timeline *timeline, uint64_t comm,
                             const struct spool_unrecorded *record);

#endif
