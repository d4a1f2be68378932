#include "tools/convert/families/mpi/mark_sampler.h"

#include "common/base/sort.h"

#include <math.h>
#include <stdlib.h>

enum {
    MARKS_OF_RUN = 1 << 21, /* divided among the ranks, within the next two limits */
    MOST_MARKS = 1 << 15,
    FEWEST_MARKS = 1 << 7,
    NO_CHANNEL = -1
};

/* The messages from one rank to another, on one communicator and with one class of tags. Whichever
 * receive takes which message, the n-th receive cannot end before the n-th send begins. */
struct channel {
    uint64_t key_base;
    uint64_t count, last_time; /* of the messages that `thread` has handled */
    uint64_t unrecorded;       /* how many more it has handled since `last_time` */
    uint64_t summed;           /* how many of those two lie in gaps */
    enum mark_side side;
    uint32_t thread;
    bool has_several_threads;
    bool is_uncounted; /* since the latest gap */
};

struct sampled_mark {
    struct spool_mark mark;
    float cost;
    int32_t sent_on; /* the channel of a message's departure, else NO_CHANNEL */
};

void mark_sampler_begin(struct mark_sampler *sampler, const struct spool_process *header)
{
    size_t share = header->world_size > 1 ? MARKS_OF_RUN / header->world_size : 0;

    *sampler = (struct mark_sampler){.rank = header->rank, .threshold = INFINITY};
    if (header->world_size > 1)
        sampler->budget = share > MOST_MARKS     ? MOST_MARKS
                          : share < FEWEST_MARKS ? FEWEST_MARKS
                                                 : share;
}

/* Lowers the threshold to half of the highest cost, and drops the marks that are not below it. */
static void thin_out(struct mark_sampler *sampler)
{
    size_t count = 0;
    double highest = 0;

    EACH (mark, sampler->kept)
        highest = mark->cost > highest ? mark->cost : highest;
    sampler->threshold = highest / 2;
    EACH (mark, sampler->kept)
        if (mark->cost < sampler->threshold)
            sampler->kept.items[count++] = *mark;
    sampler->kept.count = count;
}

/* Gives a mark a cost, and keeps it if that is low enough. The chance of the `index`-th mark of a
 * channel or communicator falls with the square root of `index`. A busy channel then cannot crowd
 * out a quiet one, and is still sampled throughout. The first and last marks are favoured, because
 * they tell most about drift. `seen` is the index without the marks in gaps, so that the windows of
 * a long run are sampled as well as its beginning; it is 0 for a last mark. */
static void offer(struct mark_sampler *sampler, uint64_t key_base, uint64_t index, uint64_t seen,
                  enum mark_side side, uint64_t time, int32_t sent_on)
{
    uint64_t key = spool_mix(key_base, index) & ~UINT64_C(1);
    double random = (double)(key >> 32) / 0x1p32;
    float cost = random * random * (seen == 0 ? 1.0 / 16 : (double)seen);

    if (cost >= sampler->threshold)
        return;
    *ARRAY_ADD(sampler->kept) = (struct sampled_mark){{key | side, time}, cost, sent_on};
    if (sampler->kept.count > sampler->budget)
        thin_out(sampler);
}

static void offer_latest(struct mark_sampler *sampler, uint32_t index, bool is_last)
{
    const struct channel *channel = &sampler->channels.items[index];

    offer(sampler, channel->key_base, channel->count - 1,
          is_last ? 0 : channel->count - 1 - channel->summed, channel->side, channel->last_time,
          channel->side == MARK_DEPARTURE ? (int32_t)index : NO_CHANNEL);
}

static struct channel *find_channel(struct mark_sampler *sampler, struct channel fresh)
{
    bool is_new;
    uint32_t index =
        intern(&sampler->channel_index, &fresh.key_base, sizeof fresh.key_base, &is_new);

    if (is_new)
        *ARRAY_ADD(sampler->channels) = fresh;
    return &sampler->channels.items[index];
}

/* Returns NULL for a message to oneself. */
static struct channel *channel_of(struct mark_sampler *sampler, const struct timeline *timeline,
                                  uint64_t comm, uint32_t peer, uint32_t tag, enum mark_side side)
{
    uint64_t from = side == MARK_DEPARTURE ? sampler->rank : peer;
    uint64_t to = side == MARK_DEPARTURE ? peer : sampler->rank;
    uint64_t key_base = spool_mix(comm + tag % TAG_CLASSES, from << 32 | to);

    if (from == to)
        return NULL;

    struct channel *channel = find_channel(
        sampler, (struct channel){.key_base = key_base, .side = side, .thread = timeline->thread});

    if (channel->thread != timeline->thread) {
        channel->thread = timeline->thread;
        channel->has_several_threads = true;
        channel->count = channel->unrecorded = channel->summed = 0;
    }
    return channel;
}

void mark_sampler_message(struct mark_sampler *sampler, const struct timeline *timeline,
                          uint64_t comm, const struct spool_message *message, enum mark_side side)
{
    struct channel *channel =
        channel_of(sampler, timeline, comm, message->peer, message->tag, side);

    if (channel == NULL || channel->is_uncounted)
        return;
    channel->count += channel->unrecorded + 1;
    channel->unrecorded = 0;
    channel->last_time = timeline->time;
    offer_latest(sampler, channel - sampler->channels.items, false);
}

/* The message of an ended request is left out, since it may not have arrived yet. */
void mark_sampler_unrecorded(struct mark_sampler *sampler, const struct timeline *timeline,
                             uint64_t comm, const struct spool_unrecorded *record)
{
    sampler->has_lost_count |= record->kind == SPOOL_LOST_COUNT;
    if (record->kind != SPOOL_UNRECORDED_SENDS && record->kind != SPOOL_UNRECORDED_RECEIVES)
        return;

    struct channel *channel =
        channel_of(sampler, timeline, comm, record->peer, record->tag,
                   record->kind == SPOOL_UNRECORDED_SENDS ? MARK_DEPARTURE : MARK_ARRIVAL);
    if (channel != NULL)
        channel->unrecorded += record->count;
}

void mark_sampler_resume(struct mark_sampler *sampler, const struct timeline *timeline,
                         uint64_t comm, const struct spool_lane *lane, const uint64_t *count)
{
    struct channel *channel =
        channel_of(sampler, timeline, comm, lane->peer, lane->tag_class,
                   lane->side == SPOOL_UNRECORDED_SENDS ? MARK_DEPARTURE : MARK_ARRIVAL);

    if (channel == NULL)
        return;
    channel->is_uncounted = count == NULL || *count < channel->count + channel->unrecorded;
    if (channel->is_uncounted)
        return;
    channel->summed += *count - channel->count - channel->unrecorded;
    channel->unrecorded = *count - channel->count;
}

/* A communicator's collectives have a channel too, which only counts those that are seen. */
static uint64_t collectives_seen(struct mark_sampler *sampler, const struct timeline *timeline,
                                 uint64_t comm, uint32_t sequence)
{
    uint64_t seen = find_channel(sampler, (struct channel){.key_base = comm})->unrecorded++;

    return timeline->is_after_gap ? seen : sequence;
}

/* A rank waits in a collective only for data. So an operation without bytes says nothing about the
 * order of events, unless it is a barrier. */
void mark_sampler_collective(struct mark_sampler *sampler, const struct timeline *timeline,
                             uint64_t comm, const struct spool_collective *collective,
                             struct spool_volume volume, uint64_t begin)
{
    bool departs = volume.sent > 0, arrives = volume.received > 0;

    switch (collective->is_partial ? SPOOL_OPERATIONS : collective->operation) {
    case SPOOL_BARRIER:
        departs = arrives = true;
        break;
    case SPOOL_BCAST:
    case SPOOL_GATHER:
    case SPOOL_GATHERV:
    case SPOOL_SCATTER:
    case SPOOL_SCATTERV:
    case SPOOL_ALLGATHER:
    case SPOOL_ALLGATHERV:
    case SPOOL_ALLTOALL:
    case SPOOL_ALLREDUCE:
    case SPOOL_REDUCE:
    case SPOOL_REDUCE_SCATTER:
    case SPOOL_REDUCE_SCATTER_BLOCK:
        break;
    default:
        return;
    }

    uint64_t seen = collectives_seen(sampler, timeline, comm, collective->sequence);

    if (departs && begin != 0)
        offer(sampler, comm, collective->sequence, seen, MARK_DEPARTURE, begin, NO_CHANNEL);
    if (arrives)
        offer(sampler, comm, collective->sequence, seen, MARK_ARRIVAL, timeline->time, NO_CHANNEL);
}

void mark_sampler_end(struct mark_sampler *sampler, struct conversion *conversion)
{
    for (uint32_t i = 0; i < sampler->channels.count; i++)
        if (sampler->channels.items[i].count > 1)
            offer_latest(sampler, i, true);

    struct spool_mark *sample = xcalloc(sampler->kept.count + 1, sizeof *sample);
    size_t count = 0;
    bool counted_sends =
        (sampler->knows_all_sends || !conversion->header.was_paused) && !sampler->has_lost_count;

    /* A send's mark is right only if all sends before it on its channel were counted, which a
     * second thread prevents. Receives that were not counted do no harm: they only loosen the
     * bound. */
    for (size_t i = 0; i < sampler->kept.count; i++) {
        int32_t sent_on = sampler->kept.items[i].sent_on;

        if (sent_on == NO_CHANNEL ||
            (counted_sends && !sampler->channels.items[sent_on].has_several_threads))
            sample[count++] = sampler->kept.items[i].mark;
    }
    if (count > 0)
        records_add(&conversion->digest, SPOOL_MPI_MARKS, sample, count * sizeof *sample, NULL, 0);
    free(sample);
    free(sampler->kept.items);
    free(sampler->channels.items);
    intern_free(&sampler->channel_index);
}
