/* Keeps a location's stack, repairs calls that do not nest, and cuts events to the view. */
#include "tools/tprof/reader/stream.h"

/* How far down the stack a Leave that does not match the top is looked for. */
#define REPAIR_DEPTH 64

/* The room for a new frame, which is filled in place before `push`. */
static inline struct frame *next_frame(struct listener_group *group)
{
    struct cursor *at = &group->at;

    if (at->depth == group->capacity)
        at->frames = grow_array(at->frames, &group->capacity, at->depth + 16, sizeof *at->frames);
    return &at->frames[at->depth];
}

static inline void push(struct listener_group *group)
{
    struct cursor *at = &group->at;
    struct frame *top = &at->frames[at->depth++];

    top->enter = at->time;
    top->children = 0;
    EACH (listener, group->listeners)
        if (listener->analysis->enter != NULL)
            listener->analysis->enter(listener->local, at, top);
}

static inline void pop(struct listener_group *group)
{
    struct cursor *at = &group->at;
    struct frame *top = &at->frames[at->depth - 1];

    EACH (listener, group->listeners)
        if (listener->analysis->leave != NULL)
            listener->analysis->leave(listener->local, at, top);
    if (--at->depth > 0)
        top[-1].children += at->time - top->enter;
}

/* Enters or leaves the open calls where the view begins or ends. The attributes of the record that
 * is being read are hidden meanwhile, as they do not belong to those calls. */
static void cross_edge(struct stream *stream)
{
    OTF2_AttributeList *attributes = stream->attributes;
    struct listener_group *viewed = &stream->viewed;

    stream->attributes = NULL;
    if (stream->in_view) {
        viewed->at.time = stream->interval++->end;
        while (viewed->at.depth > 0)
            pop(viewed);
    } else {
        viewed->at.time = stream->interval->begin;
        for (size_t i = 0; i < stream->all.at.depth; i++) {
            struct frame *frame = next_frame(viewed);

            *frame = stream->all.at.frames[i];
            frame->calls = 0;
            push(viewed);
        }
    }
    stream->in_view = !stream->in_view;
    stream->attributes = attributes;
}

/* A record at the exact time of an edge of the view counts as before that edge, unless it enters a
 * call. */
static void follow_view(struct stream *stream, bool entering)
{
    uint64_t now = stream->all.at.time;

    while (stream->interval != stream->last_interval) {
        uint64_t edge = stream->in_view ? stream->interval->end : stream->interval->begin;

        if (edge > now || (edge == now && !entering && now > 0))
            break;
        cross_edge(stream);
    }
    if (stream->in_view)
        stream->viewed.at.time = now;
}

bool stream_advance(struct stream *stream, uint64_t time, OTF2_AttributeList *attributes)
{
    time = (time > stream->offset ? time - stream->offset : 0) + stream->shift;
    if (time > stream->latest) {
        stream_damaged(stream, "has an event after the end of the run");
        return false;
    }
    if (time < stream->all.at.time)
        stream_damaged(stream, "has events that go back in time");
    else
        stream->all.at.time = time;
    if (time < stream->found.first)
        stream->found.first = time;
    stream->attributes = attributes;
    if (stream->interval != stream->last_interval)
        follow_view(stream, false);
    return true;
}

/* `frame` is the next frame of the whole stack. */
static inline void push_all(struct stream *stream, struct frame *frame)
{
    const struct cursor *at = &stream->all.at;

    if (stream->needs_paths) {
        size_t depth = at->depth < MAX_PATH_DEPTH ? at->depth : MAX_PATH_DEPTH;

        if (at->depth == MAX_PATH_DEPTH + 1)
            stream->trace->reader->has_deep_paths = true;
        frame->path = find_path(stream->trace, &stream->path_cache,
                                depth > 0 ? at->frames[depth - 1].path : NONE, frame->function);
    }
    if (stream->interval != stream->last_interval)
        follow_view(stream, true);
    push(&stream->all);
    if (stream->in_view) {
        *next_frame(&stream->viewed) = *frame;
        push(&stream->viewed);
    }
}

void stream_push(struct stream *stream, struct frame frame)
{
    struct frame *next = next_frame(&stream->all);

    *next = frame;
    push_all(stream, next);
}

void stream_pop(struct stream *stream)
{
    pop(&stream->all);
    if (stream->in_view)
        pop(&stream->viewed);
}

bool stream_enter(struct stream *stream, uint32_t region)
{
    const struct reader *reader = stream->trace->reader;
    const struct team_level *team = innermost_team(stream);
    const struct cursor *at = &stream->all.at;
    uint64_t site = NONE;

    if (region == NONE) {
        stream_damaged(stream, "has calls of functions that are not defined");
        return true;
    }
    if (at->depth == MAX_DEPTH) {
        stream_damaged(stream, "nests more than 1,000,000 calls, the most that tprof reads");
        return false;
    }

    struct frame *frame = next_frame(&stream->all);

    *frame = (struct frame){.calls = 1,
                            .region = region,
                            .function = stream->trace->regions.items[region].function,
                            .path = NONE,
                            .starts_task = team->in_task && at->depth == team->base};

    if (OTF2_AttributeList_GetNumberOfElements(stream->attributes) > 0) {
        cursor_attribute(at, reader->calls_attribute, &frame->calls);
        cursor_attribute(at, reader->site_attribute, &site);
    }
    frame->site = site < stream->trace->sites.count ? site : NONE;
    push_all(stream, frame);
    return true;
}

void stream_leave(struct stream *stream, uint32_t region)
{
    struct team_level *team = innermost_team(stream);
    const struct cursor *at = &stream->all.at;
    size_t floor = team->in_task ? team->base : 0, depth = at->depth;

    while (depth > floor && at->depth - depth < REPAIR_DEPTH &&
           at->frames[depth - 1].region != region)
        depth--;

    bool found = depth > floor && at->frames[depth - 1].region == region;

    if (!found || depth < at->depth)
        stream_damaged(stream, "has calls that do not nest");
    team->unknown += !found;
    while (found && at->depth >= depth)
        stream_pop(stream);
}

static void deliver(const struct listener_group *group, enum event_family family,
                    const struct event *event)
{
    EACH (listener, group->listeners)
        if ((listener->analysis->events & family) != 0 && listener->analysis->event != NULL)
            listener->analysis->event(listener->local, &group->at, event);
}

void stream_event(struct stream *stream, enum event_family family, const struct event *event)
{
    if (stream->is_true != NULL && !stream->is_true(&stream->all.at, event))
        return;
    deliver(&stream->all, family, event);
    if (stream->in_view)
        deliver(&stream->viewed, family, event);
}

void stream_pause(struct stream *stream, bool paused)
{
    if (stream->is_paused)
        stream->found.paused += stream->all.at.time - stream->paused_at;
    stream->is_paused = paused;
    stream->paused_at = stream->all.at.time;
}

void stream_start(struct stream *stream, const struct trace *trace, uint32_t location)
{
    struct listener_group group = {
        .at = {.trace = trace, .location = &trace->locations.items[location], .index = location},
        .stream = stream};

    /* Other writers do not always give the true length. */
    *stream = (struct stream){
        .trace = trace,
        .all = group,
        .viewed = group,
        .view = trace->reader->in_view,
        .offset = trace->reader->offset,
        .latest = trace->reader->is_own ? trace->length + trace->ticks_per_second : INT64_MAX,
        .found.first = UINT64_MAX,
        .inter_comm = NONE};
    begin_team(stream);
}

void stream_listen(struct stream *stream, const struct job *job)
{
    const struct analysis *analysis = job->analysis;
    const struct location *location = stream->all.at.location;
    const struct intervals *in_view = analysis->sees_all ? NULL : stream->view;
    struct listener_group *group = in_view != NULL ? &stream->viewed : &stream->all;

    if (!analysis->sees_all && !trace_selects(stream->trace, location))
        return;

    void *local = analysis->begin ? analysis->begin(job->result, &group->at) : job->result;

    if (local == NULL)
        return;
    *ARRAY_ADD(group->listeners) = (struct listener){job, analysis, local};
    stream->needs_paths |= analysis->needs_paths;
    if (in_view != NULL && in_view[location->process].count > 0) {
        stream->interval = in_view[location->process].items;
        stream->last_interval = stream->interval + in_view[location->process].count;
    }
}

void stream_end(struct stream *stream)
{
    stream->attributes = NULL;
    if (stream->all.at.depth > 0)
        stream_damaged(stream, "ends inside a call");
    while (stream->all.at.depth > 0)
        stream_pop(stream);
    stream_pause(stream, false);
    stream->found.last = stream->all.at.time;
    if (stream->found.first > stream->found.last)
        stream->found.first = stream->found.last;
    free_tasks(stream);
    map_free(&stream->path_cache);
}

void stream_free(struct stream *stream)
{
    free(stream->all.at.frames);
    free(stream->all.listeners.items);
    free(stream->viewed.at.frames);
    free(stream->viewed.listeners.items);
}

bool cursor_attribute(const struct cursor *at, uint32_t attribute, uint64_t *value)
{
    const OTF2_AttributeList *list = ((const struct listener_group *)at)->stream->attributes;
    OTF2_AttributeValue found;
    OTF2_Type type;

    if (list == NULL || attribute == NONE)
        return false;

    uint32_t id = at->trace->reader->attribute_ids.items[attribute], index;

    if (!OTF2_AttributeList_TestAttributeByID(list, id) ||
        OTF2_AttributeList_GetAttributeByID(list, id, &type, &found) != OTF2_SUCCESS)
        return false;
    switch (type) {
    case OTF2_TYPE_UINT8:
        *value = found.uint8;
        return true;
    case OTF2_TYPE_UINT32:
        *value = found.uint32;
        return true;
    case OTF2_TYPE_UINT64:
    case OTF2_TYPE_INT64:
        *value = found.uint64;
        return true;
    case OTF2_TYPE_REGION:
        index = index_of(at->trace, ID_REGION, found.regionRef);
        break;
    case OTF2_TYPE_SOURCE_CODE_LOCATION:
        index = index_of(at->trace, ID_SITE, found.sourceCodeLocationRef);
        break;
    case OTF2_TYPE_COMM:
        index = index_of(at->trace, ID_COMM, found.commRef);
        break;
    case OTF2_TYPE_IO_FILE:
        index = index_of(at->trace, ID_FILE, found.ioFileRef);
        break;
    case OTF2_TYPE_IO_HANDLE:
        index = index_of(at->trace, ID_HANDLE, found.ioHandleRef);
        break;
    case OTF2_TYPE_CALLING_CONTEXT:
        index = index_of(at->trace, ID_CONTEXT, found.callingContextRef);
        break;
    default:
        return false;
    }
    if (index != NONE)
        *value = index;
    return index != NONE;
}
