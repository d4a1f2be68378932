#include "tools/convert/families/mpi/late.h"

#include "common/base/sort.h"
#include "common/sums/mpi.h"

/* After a gap, so many pending receives are named. The others may take any message. */
#define MAX_PENDING 2048

struct known_lane {
    struct spool_lane_count state;
    bool is_counted, is_written;
};

static void write_value(const struct late_writer *writer, struct timeline *timeline, unsigned kind,
                        uint64_t value)
{
    OTF2_AttributeList_AddUint64(timeline->attributes, KIND_ATTRIBUTE, kind);
    unrecorded_write_value(writer->unrecorded, timeline, value);
}

/* A reader takes an absent attribute for `usual`. */
static void add_number(struct timeline *timeline, OTF2_AttributeRef attribute, uint64_t value,
                       uint64_t usual)
{
    if (value != usual)
        OTF2_AttributeList_AddUint64(timeline->attributes, attribute, value);
}

static void add_channel(struct timeline *timeline, uint32_t comm, uint32_t peer, uint32_t tag)
{
    OTF2_AttributeList_AddCommRef(timeline->attributes, COMM_ATTRIBUTE, comm);
    add_number(timeline, PEER_ATTRIBUTE, peer, SPOOL_MPI_NONE);
    add_number(timeline, TAG_ATTRIBUTE, tag, 0);
}

void late_see_sums(struct late_writer *writer, const struct sums *sums)
{
    const struct spool_mpi_state *state = sums_mpi_state(sums);

    writer->threads += state != NULL;
    writer->has_lost_count |= state != NULL && state->has_lost_count;
}

static struct known_lane *find_lane(struct late_writer *writer, struct spool_lane lane)
{
    bool is_new;
    uint32_t index = intern(&writer->lane_index, &lane, sizeof lane, &is_new);

    if (is_new)
        *ARRAY_ADD(writer->lanes) =
            (struct known_lane){{.lane = lane}, .is_counted = !writer->lacks_lanes};
    return &writer->lanes.items[index];
}

/* Says what the thread had on a lane when its latest gap ended, unless that has been said. */
static const struct known_lane *use_lane(struct late_writer *writer, struct timeline *timeline,
                                         uint64_t comm, struct spool_lane lane)
{
    struct known_lane *known = find_lane(writer, lane);

    if (known->is_written || !timeline->is_after_gap)
        return known;
    known->is_written = true;
    add_channel(timeline, lane.comm, lane.peer, lane.tag_class);
    if (known->is_counted)
        OTF2_AttributeList_AddUint64(timeline->attributes, TAGS_ATTRIBUTE, known->state.tags);
    write_value(writer, timeline, EARLIER_SENDS + lane.side, known->state.count);
    if (lane.side != SPOOL_UNRECORDED_COLLECTIVES)
        mark_sampler_resume(writer->marks, timeline, comm, &lane,
                            known->is_counted ? &known->state.count : NULL);
    return known;
}

/* Another thread may use a lane that this one leaves alone until its next gap. */
void late_read_lane(struct late_writer *writer, struct timeline *timeline, uint64_t comm,
                    const struct spool_lane_count *count)
{
    if (count->lane.side > SPOOL_UNRECORDED_COLLECTIVES)
        return;
    find_lane(writer, count->lane)->state = *count;
    if (writer->threads > 1)
        use_lane(writer, timeline, comm, count->lane);
}

void late_read_pending(struct late_writer *writer, const struct spool_pending *pending)
{
    if (pending->kind == SPOOL_MPI_RECEIVE_WANTED || pending->kind == SPOOL_MPI_RECEIVE_POSTED)
        *ARRAY_ADD(writer->receives) = *pending;
}

static void write_open(const struct late_writer *writer, struct timeline *timeline,
                       struct spool_message wanted)
{
    unrecorded_write(
        writer->unrecorded, timeline,
        &(struct spool_unrecorded){0, 0, SPOOL_OPEN_RECEIVE, wanted.comm, wanted.peer, wanted.tag});
}

static int by_request(const void *left, const void *right)
{
    const struct spool_pending *a = left, *b = right;

    return COMPARE(a->posted.request, b->posted.request);
}

/* They are posted again, in their order. Only of a RECEIVE_WANTED is it known whether a later
 * receive has overtaken it. */
static void write_pending(struct late_writer *writer, struct timeline *timeline)
{
    SORT(writer->receives, by_request);
    EACH (pending, writer->receives) {
        if (pending == writer->receives.items + MAX_PENDING) {
            write_open(
                writer, timeline,
                (struct spool_message){0, SPOOL_MPI_NONE, SPOOL_MPI_NONE, SPOOL_MPI_NONE, 0});
            break;
        }
        if (pending->kind == SPOOL_MPI_RECEIVE_WANTED && writer->threads == 1) {
            write_value(writer, timeline, EARLIER_REQUEST, pending->posted.request);
            unrecorded_open_receive(writer->unrecorded, &pending->posted);
        } else {
            write_open(writer, timeline, pending->posted.message);
        }
    }
}

void late_read_state(struct late_writer *writer, struct timeline *timeline,
                     const struct spool_mpi_state *state)
{
    writer->lacks_lanes = state->lacks_channels;
    if (writer->has_lost_count || (writer->lacks_lanes && writer->threads > 1)) {
        unrecorded_write(writer->unrecorded, timeline,
                         &(struct spool_unrecorded){.kind = SPOOL_LOST_COUNT});
        writer->marks->has_lost_count = true;
        writer->has_lost_count = false;
    }
    write_pending(writer, timeline);
}

void late_forget_state(struct late_writer *writer)
{
    intern_free(&writer->lane_index);
    free(writer->lanes.items);
    free(writer->receives.items);
    *writer = (struct late_writer){writer->unrecorded, writer->marks, writer->threads,
                                   .has_lost_count = writer->has_lost_count};
}

void late_write_message(struct late_writer *writer, struct timeline *timeline, uint64_t comm,
                        enum late_kind kind, const struct spool_posted_message *posted,
                        bool is_freed)
{
    const struct spool_message *message = &posted->message;
    bool is_send = kind == LATE_SEND || kind == LATE_ISEND;
    const struct known_lane *lane =
        use_lane(writer, timeline, comm,
                 (struct spool_lane){is_send ? SPOOL_UNRECORDED_SENDS : SPOOL_UNRECORDED_RECEIVES,
                                     message->comm, message->peer, message->tag % TAG_CLASSES});

    add_channel(timeline, message->comm, message->peer, message->tag);
    add_number(timeline, REQUEST_ATTRIBUTE, posted->request, 0);
    add_number(timeline, OVERTAKEN_ATTRIBUTE,
               kind == LATE_IRECV && posted->request <= lane->state.latest, false);
    add_number(timeline, FREED_ATTRIBUTE, is_freed, false);
    write_value(writer, timeline, kind, message->bytes);
}

void late_write_request(struct late_writer *writer, struct timeline *timeline, enum late_kind kind,
                        uint64_t request)
{
    write_value(writer, timeline, kind, request);
}

void late_write_collective(struct late_writer *writer, struct timeline *timeline,
                           enum late_kind kind, const struct spool_posted_collective *done)
{
    const struct spool_collective *collective = &done->collective;

    if (kind == LATE_COLLECTIVE_END && is_counted_operation(collective->operation))
        use_lane(writer, timeline, 0,
                 (struct spool_lane){SPOOL_UNRECORDED_COLLECTIVES, collective->comm, 0, 0});
    add_channel(timeline, collective->comm, collective->root, collective->operation);
    add_number(timeline, REQUEST_ATTRIBUTE, done->request, 0);
    add_number(timeline, RECEIVED_ATTRIBUTE, done->volume.received, 0);
    write_value(writer, timeline, kind, done->volume.sent);
}

void late_prepare_unrecorded(struct late_writer *writer, struct timeline *timeline, uint64_t comm,
                             const struct spool_unrecorded *record)
{
    struct spool_lane lane = {record->kind, record->comm, record->peer, record->tag % TAG_CLASSES};

    if (record->kind == SPOOL_ENDED_REQUEST)
        lane.side = SPOOL_UNRECORDED_RECEIVES;
    if (lane.side == SPOOL_UNRECORDED_COLLECTIVES)
        lane.peer = lane.tag_class = 0;
    if (timeline->is_after_gap && record->count > 0 && lane.side <= SPOOL_UNRECORDED_COLLECTIVES)
        use_lane(writer, timeline, comm, lane);
}
