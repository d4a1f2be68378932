#include "tools/tprof/reader/replay.h"

#include <math.h>
#include <string.h>

static bool is_path(const struct totals_row *row)
{
    return row->kind <= TOTALS_LAST_PATH;
}

/* Returns false if the rows are no tree, or have more time than the slice. */
static bool link_rows(struct replay *replay, const struct totals_slice *slice)
{
    struct replay_node *nodes = ARRAY_RESERVE(replay->nodes, slice->rows);
    uint64_t left = slice->end - slice->begin;

    replay->nodes.count = slice->rows;
    for (size_t i = 0; i < slice->rows; i++) {
        struct totals_row row = totals_row_at(slice, i);
        bool is_call = totals_is_call(row.kind);

        if ((i > 0 ? row.parent >= i || row.kind == TOTALS_TOP : row.kind != TOTALS_TOP) ||
            (is_path(&row) &&
             (row.values.ticks > left || (i > 0 && !is_path(&nodes[row.parent].row)))))
            return false;
        left -= is_path(&row) ? row.values.ticks : 0;
        nodes[i] = (struct replay_node){
            row, .share = 1, .is_played = true,
            .region = is_call ? cursor_sum_index(&replay->stream->all.at, TOTALS_MAP_REGION, row.id)
                              : NONE};
        if (is_call && nodes[i].region == NONE)
            return false;
    }
    for (uint32_t i = (uint32_t)slice->rows; i-- > 1;) {
        nodes[i].sibling = nodes[nodes[i].row.parent].child;
        nodes[nodes[i].row.parent].child = i;
    }
    return true;
}

/* The view of a phase */

static double share_of_call(const struct replay *replay, const struct replay_node *node,
                            uint64_t slice)
{
    const struct trace *trace = replay->stream->trace;
    const struct totals *totals = trace->reader->totals;
    uint32_t function = trace->regions.items[node->region].function;
    struct share_key key = {replay->stream->all.at.location->process, function, slice};
    uint32_t known;

    if (function == totals->phase)
        return 1;
    if (replay->summed->is_in_phase || !intern_find(&totals->share_of, &key, sizeof key, &known) ||
        totals->shares.items[known].all == 0)
        return replay->nodes.items[node->row.parent].share;
    return (double)totals->shares.items[known].inside / (double)totals->shares.items[known].all;
}

/* The sample of a thread that enters the phase says itself whether it lies in it, unless it is
 * from a result that is too old to list its open calls. */
static double share_of_samples(const struct replay *replay, const struct replay_node *node,
                               double share_of_slice)
{
    const struct trace *trace = replay->stream->trace;
    uint32_t index = cursor_sum_index(&replay->stream->all.at, TOTALS_MAP_CONTEXT, node->row.id);

    if (index == NONE || !replay->summed->is_in_phase ||
        property_text(&trace->contexts.items[index].properties, PROPERTY_THREAD_STATE) == NULL)
        return share_of_slice;
    EACH (property, trace->contexts.items[index].properties)
        if (strcmp(property->name, PROPERTY_OPEN_CALL) == 0 &&
            property->index < trace->regions.count &&
            trace->regions.items[property->index].function == trace->reader->totals->phase)
            return 1;
    return 0;
}

/* The bytes of a request may be negative. */
static uint64_t part_of(uint64_t sum, double share)
{
    double part = round((double)(int64_t)sum * share);

    return fabs(part) < 0x1p63 ? (uint64_t)(int64_t)part : sum;
}

/* A slice often has a count of 1, so what rounding leaves goes to the next row like it. Sampled
 * stacks are all alike in this, since many occur only once in a run. */
static uint64_t count_in_share(struct replay *replay, const struct replay_node *node)
{
    const struct totals_row *row = &node->row;
    uint32_t index = map_number(&replay->remainder_of,
                                map_key(row->kind, row->kind == TOTALS_FRAME ? 0 : row->id));

    if (index == replay->remainders.count)
        *ARRAY_ADD(replay->remainders) = 0;

    double exact = (double)row->values.count * node->share + replay->remainders.items[index];
    double whole = floor(exact + 0.5);

    replay->remainders.items[index] = exact - whole;
    return whole > 0 ? (uint64_t)fmin(whole, 0x1p63) : 0;
}

static void keep_share(struct replay *replay, struct replay_node *node)
{
    struct totals_values *values = &node->row.values;

    if (node->share > 0 &&
        (values->count > 0 || (values->ticks > 0 && totals_is_call(node->row.kind))))
        replay->stream->trace->reader->totals->has_shares = true;
    values->count = node->share > 0 ? count_in_share(replay, node) : 0;
    values->ticks = part_of(values->ticks, node->share);
    if (!totals_is_call(node->row.kind)) {
        values->bytes = part_of(values->bytes, node->share);
        values->more = part_of(values->more, node->share);
    }
}

/* A thread that enters the phase keeps the paths in it. Another keeps of each parallel region what
 * the forking thread had in the phase, and of the rest the phase's share of the slice. */
static void cut_to_phase(struct replay *replay, struct totals_stretch span)
{
    const struct trace *trace = replay->stream->trace;
    struct replay_node *nodes = replay->nodes.items;
    uint64_t inside =
        trace_time_in_view(trace, replay->stream->all.at.location->process, span.begin, span.end);
    double share_of_slice = inside > 0 ? (double)inside / (double)(span.end - span.begin) : 0;

    nodes->share = replay->summed->is_in_phase ? 0 : share_of_slice;
    EACH (node, replay->nodes) {
        node->share = nodes[node->row.parent].share;
        if (totals_is_call(node->row.kind) && inside > 0)
            node->share = share_of_call(replay, node, span.begin);
        else if (node->row.kind == TOTALS_FRAME && node->row.values.count > 0)
            node->share = share_of_samples(replay, node, share_of_slice);
        node->is_played = node->share > 0;
        if (node->share < 1)
            keep_share(replay, node);
    }
    for (size_t i = replay->nodes.count; i-- > 1;)
        nodes[nodes[i].row.parent].is_played |= nodes[i].is_played;
}

/* Playing */

static bool pass_ticks(struct replay *replay, uint64_t ticks)
{
    const struct trace *trace = replay->stream->trace;

    replay->ticks += ticks;
    return stream_advance(
        replay->stream,
        summed_time(trace, &replay->summed->process, replay->ticks) + trace->reader->offset, NULL);
}

static void emit(const struct replay *replay, enum event_family family, struct event event)
{
    stream_event(replay->stream, family, &event);
}

/* The records that stand before or after each call in an OpenMP scope. */
static void emit_scope(const struct replay *replay, const struct totals_row *scope, bool is_begin)
{
    const struct totals_row *outer = &replay->nodes.items[scope->parent].row;
    struct event fork = {is_begin ? EVENT_FORK : EVENT_JOIN,
                         .thread = {OTF2_PARADIGM_OPENMP, NONE}};
    struct event team = {is_begin ? EVENT_TEAM_BEGIN : EVENT_TEAM_END, .thread = fork.thread};

    if (scope->kind != TOTALS_TEAM)
        return;
    team.thread.comm = cursor_sum_index(&replay->stream->all.at, TOTALS_MAP_COMM, scope->id);
    if (outer->kind == TOTALS_FORK && is_begin)
        emit(replay, EVENTS_THREADS, fork);
    if (team.thread.comm != NONE)
        emit(replay, EVENTS_THREADS, team);
    if (outer->kind == TOTALS_FORK && !is_begin)
        emit(replay, EVENTS_THREADS, fork);
}

/* The sums of a path's first fact of that kind. */
static struct totals_values fact_of(const struct replay *replay, const struct replay_node *path,
                                    enum totals_kind kind)
{
    const struct replay_node *nodes = replay->nodes.items;

    for (uint32_t at = path->child; at != 0; at = nodes[at].sibling)
        if (nodes[at].row.kind == kind)
            return nodes[at].row.values;
    return (struct totals_values){0};
}

static bool enter_call(struct replay *replay, struct replay_node *node)
{
    struct stream *stream = replay->stream;
    const struct totals_values *values = &node->row.values;
    const struct totals_row *caller = &replay->nodes.items[node->row.parent].row;

    node->sums = (struct call_sums){
        node->share * ((double)values->squares[1] * 0x1p64 + (double)values->squares[0]),
        values->least, values->most, .is_shared = node->row.kind == TOTALS_SHARED_CALL};
    if (node->sums.is_shared) {
        struct totals_values nesting = fact_of(replay, node, TOTALS_NESTING);

        node->sums.direct_calls = nesting.count;
        node->sums.inner_calls = nesting.more;
        node->sums.inclusive = nesting.ticks;
        stream->trace->reader->has_shared_paths = true;
    }
    emit_scope(replay, caller, true);
    stream_push(
        stream,
        (struct frame){.calls = values->count,
                       .sums = &node->sums,
                       .region = node->region,
                       .function = stream->trace->regions.items[node->region].function,
                       .site = cursor_sum_index(&stream->all.at, TOTALS_MAP_SITE, node->row.id),
                       .path = NONE,
                       .starts_task = caller->kind == TOTALS_TASK});
    return stream->all.at.depth < MAX_DEPTH;
}

static bool leave_path(struct replay *replay, const struct replay_node *node)
{
    uint64_t own = node->row.values.ticks, paused = fact_of(replay, node, TOTALS_PAUSE).ticks;

    paused = paused < own ? paused : own;
    if (paused > 0) {
        emit(replay, EVENTS_PROGRAM, (struct event){.kind = EVENT_PAUSE});
        pass_ticks(replay, paused);
        emit(replay, EVENTS_PROGRAM, (struct event){.kind = EVENT_RESUME});
    }
    if (!pass_ticks(replay, own - paused))
        return false;
    if (totals_is_call(node->row.kind)) {
        stream_pop(replay->stream);
        emit_scope(replay, &replay->nodes.items[node->row.parent].row, false);
    }
    return true;
}

/* A reading of zero, and one of what the counter has gained. */
static void play_counter(const struct replay *replay, const struct totals_row *row)
{
    const struct trace *trace = replay->stream->trace;
    uint32_t index = cursor_sum_index(&replay->stream->all.at, TOTALS_MAP_METRIC, row->id);

    if (index == NONE || row->other >= trace->reader->metric_classes.items[index].count)
        return;

    const uint32_t *member = &trace->reader->metric_classes.items[index].members[row->other];
    double readings[] = {0, trace->metrics.items[*member].scale * (double)row->values.count};

    for (size_t i = 0; i < COUNT_OF(readings); i++)
        emit(replay, EVENTS_METRICS,
             (struct event){EVENT_METRIC, .metric = {1, member, &readings[i]}});
}

static void play_samples(const struct replay *replay, const struct totals_row *row)
{
    const struct cursor *at = &replay->stream->all.at;
    struct event event = {EVENT_SAMPLE,
                          .sample = {cursor_sum_index(at, TOTALS_MAP_CONTEXT, row->id),
                                     cursor_sum_index(at, TOTALS_MAP_SAMPLER, row->other),
                                     row->values.count}};

    if (event.sample.count > 0 && event.sample.context != NONE && event.sample.sampler != NONE)
        emit(replay, EVENTS_SAMPLES, event);
}

static bool enter_row(struct replay *replay, struct replay_node *node)
{
    const struct totals_row *row = &node->row;

    if (totals_is_call(row->kind))
        return enter_call(replay, node);
    if (row->kind == TOTALS_COUNTER)
        play_counter(replay, row);
    else if (row->kind == TOTALS_FRAME)
        play_samples(replay, row);
    else if (row->kind >= TOTALS_SENT && row->kind != TOTALS_SAMPLER)
        emit(replay, EVENTS_SUMS, (struct event){EVENT_SUM, .sum = row});
    return true;
}

static uint32_t next_played(const struct replay_node *nodes, uint32_t at)
{
    while (at != 0 && !nodes[at].is_played)
        at = nodes[at].sibling;
    return at;
}

/* Nested parallel regions can make the tree too deep for a recursion. */
static bool play_rows(struct replay *replay)
{
    struct replay_node *nodes = replay->nodes.items;
    uint32_t at = 0, next = next_played(nodes, nodes->child);

    for (;;) {
        if (next != 0) {
            at = next;
            if (!enter_row(replay, &nodes[at]))
                return false;
            next = next_played(nodes, nodes[at].child);
        } else if (is_path(&nodes[at].row) && !leave_path(replay, &nodes[at])) {
            return false;
        } else if (at == 0) {
            return true;
        } else {
            next = next_played(nodes, nodes[at].sibling);
            at = nodes[at].row.parent;
        }
    }
}

bool replay_slice(struct replay *replay, const struct totals_slice *slice)
{
    struct stream *stream = replay->stream;
    const struct totals *totals = stream->trace->reader->totals;
    struct totals_stretch span = {
        summed_time(stream->trace, &replay->summed->process, slice->begin),
        summed_time(stream->trace, &replay->summed->process, slice->end)};
    uint64_t middle = span.begin / 2 + span.end / 2;

    if (middle < totals->window.begin || middle >= totals->window.end)
        return true;
    if (!link_rows(replay, slice))
        return false;
    if (totals->phase != NONE)
        cut_to_phase(replay, slice_around(stream->trace, &replay->summed->process, middle));
    /* What lies outside a phase takes no time, so the slices follow each other without it. */
    if (replay->ticks == 0 || (totals->phase == NONE && slice->begin > replay->ticks))
        replay->ticks = slice->begin;
    if (!pass_ticks(replay, 0))
        return false;
    emit(replay, EVENTS_SUMS, (struct event){EVENT_SLICE, .slice = {span.begin, span.end}});

    bool is_whole = play_rows(replay);

    /* The frames point into the nodes. */
    while (stream->all.at.depth > 0)
        stream_pop(stream);
    return is_whole;
}

void replay_free(struct replay *replay)
{
    free(replay->nodes.items);
    free(replay->remainders.items);
    map_free(&replay->remainder_of);
}
