/* Pairs the messages of a summed run. It looks for a place on a lane (channels.h) up to which both
 * sides have had the same tags, and pairs by order from there until one side has a gap. */
#include "tools/tprof/diagnosis/waits/match.h"

enum side {
    SENT,
    RECEIVED,
    SIDES
};

/* `count` messages with one tag, and what their side had on the lane before them. */
struct entry {
    uint64_t place, tags, count;
    uint32_t tag, op; /* `op` is NONE if they get no partner */
};

struct entries {
    struct entry *items;
    size_t count, capacity;
};

struct lane {
    struct lane_count counts[SIDES];
    struct entries entries[SIDES];
    bool is_doubtful;
};

/* The lanes to one rank. */
struct lanes {
    const struct matcher *matcher;
    struct map peers, index;
    ARRAY(struct lane) all;
    struct lane_parts parts;
    struct map wanted;     /* by open receives, which may have wildcards; it numbers the next */
    ARRAY(uint64_t) until; /* the end of the stretch that has the latest of them */
};

static uint64_t key_of(struct lanes *lanes, uint32_t comm, uint32_t sender, uint32_t tag)
{
    return map_key(map_number(&lanes->peers, map_key(comm, sender)), tag);
}

static void add_open_receive(struct lanes *lanes, const struct hole *hole)
{
    struct channel at = hole->channel;
    uint32_t index = map_number(&lanes->wanted, key_of(lanes, at.comm, at.peer, at.tag));
    uint64_t until = stretch_at(lanes->matcher->run->trace, hole->location, hole->time).end;

    if (index == lanes->until.count)
        *ARRAY_ADD(lanes->until) = 0;
    if (until > lanes->until.items[index])
        lanes->until.items[index] = until;
}

static bool is_wanted(struct lanes *lanes, uint32_t comm, uint32_t sender, uint32_t tag,
                      uint64_t time)
{
    uint32_t index = map_get(&lanes->wanted, key_of(lanes, comm, sender, tag));

    return index != NONE && time < lanes->until.items[index];
}

/* Whether a receive that was posted earlier, and does not end in its stretch, may come first. */
static bool may_be_taken(struct lanes *lanes, struct channel at, uint64_t time)
{
    return lanes->until.count > 0 && (is_wanted(lanes, at.comm, at.peer, at.tag, time) ||
                                      is_wanted(lanes, at.comm, at.peer, NONE, time) ||
                                      is_wanted(lanes, at.comm, NONE, at.tag, time) ||
                                      is_wanted(lanes, at.comm, NONE, NONE, time) ||
                                      is_wanted(lanes, NONE, NONE, NONE, time));
}

/* A message with an op comes as a hole too. */
static void add_to_lane(struct lanes *lanes, enum side side, const struct hole *hole, uint32_t op)
{
    const struct matcher *matcher = lanes->matcher;
    struct channel at = hole->channel;
    uint32_t index =
        map_number(&lanes->index, key_of(lanes, at.comm, side == SENT ? hole->rank : at.peer,
                                         at.tag % TAG_CLASSES));

    if (index == lanes->all.count)
        *ARRAY_ADD(lanes->all) = (struct lane){0};

    struct lane *lane = &lanes->all.items[index];
    struct lane_count *sum = &lane->counts[side];

    lane->is_doubtful |=
        hole->kind == SPOOL_DOUBTFUL_SENDS || matcher->ranks[hole->rank].order != ORDER_EXACT;
    if (!hole->is_restart && sum->unknown == 0 && has_order_at(matcher, hole->rank, hole->time))
        *ARRAY_ADD(lane->entries[side]) =
            (struct entry){sum->count, sum->tags, hole->count, at.tag, op};
    count_in_lane(&lanes->parts, index * SIDES + side, sum, hole);
}

static void add_side(struct lanes *lanes, enum side side, uint32_t rank, const struct numbers *ops)
{
    const struct matcher *matcher = lanes->matcher;
    struct hole_range holes =
        holes_of(matcher, side == SENT ? SPOOL_UNRECORDED_SENDS : SPOOL_UNRECORDED_RECEIVES, rank);

    EACH (number, *ops) {
        for (const struct hole *hole; (hole = hole_before(matcher, &holes, *number));)
            if (hole->kind == SPOOL_OPEN_RECEIVE)
                add_open_receive(lanes, hole);
            else
                add_to_lane(lanes, side, hole, NONE);

        struct op_at at = find_op(matcher->run, *number);
        struct hole own = {at.call->enter,  *number,
                           at.thread->rank, at.thread->location,
                           .count = 1,      .channel = at.thread->channels.items[at.op->link]};
        bool gets_none =
            side == SENT ? at.call->began_in_gap : may_be_taken(lanes, own.channel, own.time);

        at.op->link = NONE;
        add_to_lane(lanes, side, &own, gets_none ? NONE : *number);
    }
    for (; holes.next != holes.end; holes.next++)
        if (holes.next->kind == SPOOL_DOUBTFUL_SENDS)
            add_to_lane(lanes, side, holes.next, NONE);
}

static int by_tag_and_place(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;

    return COMPARE(a->tag, b->tag) ?: COMPARE(a->place, b->place);
}

/* Sorts the entries by tag, and gives each its place among those with that tag. */
static void number_by_tag(struct entry *first, struct entry *end)
{
    bool is_sorted = true;

    for (const struct entry *at = first + 1; at < end; at++)
        is_sorted &= at[-1].tag <= at->tag;
    if (!is_sorted)
        qsort(first, end - first, sizeof *first, by_tag_and_place);
    for (struct entry *at = first; at < end; at++)
        at->place = at > first && at[-1].tag == at->tag ? at[-1].place + at[-1].count : 0;
}

static void pair_by_order(const struct mpi_run *run, struct entry *next[SIDES],
                          struct entry *const ends[SIDES])
{
    number_by_tag(next[SENT], ends[SENT]);
    number_by_tag(next[RECEIVED], ends[RECEIVED]);
    while (next[SENT] < ends[SENT] && next[RECEIVED] < ends[RECEIVED]) {
        int order = by_tag_and_place(next[SENT], next[RECEIVED]);

        if (order == 0 && next[SENT]->op != NONE && next[RECEIVED]->op != NONE) {
            find_op(run, next[SENT]->op).op->link = next[RECEIVED]->op;
            find_op(run, next[RECEIVED]->op).op->link = next[SENT]->op;
        }
        next[SENT] += order <= 0;
        next[RECEIVED] += order >= 0;
    }
    next[SENT] = ends[SENT];
    next[RECEIVED] = ends[RECEIVED];
}

static uint64_t place_after(const struct entry *entry)
{
    return entry->place + entry->count;
}

/* Moves the ends on, side by side, until one of them meets a gap. */
static void extend(struct entry *ends[SIDES], struct entry *const last[SIDES])
{
    for (;;) {
        enum side side = place_after(ends[SENT] - 1) > place_after(ends[RECEIVED] - 1);

        if (ends[side] == last[side] || ends[side]->place != place_after(ends[side] - 1))
            return;
        ends[side]++;
    }
}

static void pair_lane(const struct mpi_run *run, const struct entries entries[SIDES])
{
    struct entry *next[SIDES] = {entries[SENT].items, entries[RECEIVED].items};
    struct entry *last[SIDES] = {next[SENT] + entries[SENT].count,
                                 next[RECEIVED] + entries[RECEIVED].count};

    while (next[SENT] < last[SENT] && next[RECEIVED] < last[RECEIVED]) {
        struct entry *ends[SIDES] = {next[SENT] + 1, next[RECEIVED] + 1};

        if (next[SENT]->place != next[RECEIVED]->place ||
            next[SENT]->tags != next[RECEIVED]->tags) {
            next[next[SENT]->place > next[RECEIVED]->place]++;
            continue;
        }
        extend(ends, last);
        pair_by_order(run, next, ends);
    }
}

void match_lanes(const struct matcher *matcher, uint32_t rank, const struct numbers *sends,
                 const struct numbers *receives)
{
    struct lanes lanes = {.matcher = matcher};

    add_side(&lanes, SENT, rank, sends);
    add_side(&lanes, RECEIVED, rank, receives);
    EACH (lane, lanes.all) {
        if (!lane->is_doubtful && lane->entries[SENT].count > 0 &&
            lane->entries[RECEIVED].count > 0)
            pair_lane(matcher->run, lane->entries);
        free(lane->entries[SENT].items);
        free(lane->entries[RECEIVED].items);
    }
    map_free(&lanes.peers);
    map_free(&lanes.index);
    map_free(&lanes.wanted);
    free_lane_parts(&lanes.parts);
    free(lanes.all.items);
    free(lanes.until.items);
}
