/* The reading of one location: records come from libotf2 (records.c), are put in order
 * (stream.c, tasks.c), and go to the analyses that listen. */
#ifndef TPROF_READER_STREAM_H
#define TPROF_READER_STREAM_H
#include "tools/tprof/reader/reader.h"

struct listener {
    const struct job *job;
    const struct analysis *analysis;
    void *local;
};

/* Analyses that see the same events, with the stack as they see it. */
struct listener_group {
    struct cursor at; /* first, so that a cursor leads to its group */
    size_t capacity;
    ARRAY(struct listener) listeners;
    struct stream *stream;
};

struct task_id {
    uint32_t team, creator, generation;
};

/* A thread's state in one team. The first level is for its time outside any team. */
struct team_level {
    bool in_task;
    struct task_id task;
    size_t base;      /* the depth at which the task's frames begin */
    uint64_t since;   /* when the task was resumed */
    uint32_t unknown; /* leaves of regions that it entered before that */
};

typedef ARRAY(uint32_t) region_stack;

struct stream {
    const struct trace *trace;
    struct listener_group all;    /* sees all of the time */
    struct listener_group viewed; /* sees the time in the view, if that is less */
    const struct intervals *view; /* for each process, or NULL if nothing is to be cut */
    const struct interval *interval, *last_interval; /* the one that is open or comes next */
    bool in_view;

    bool needs_paths;
    struct map path_cache;
    OTF2_AttributeList *attributes; /* of the record that is being delivered, or NULL */
    uint64_t offset, latest;        /* of the archive's clock; a later time is damage */
    uint64_t shift;                 /* is added to each time, to align it with other ranks' */
    /* NULL, or says whether a record may be delivered. */
    bool (*is_true)(const struct cursor *at, const struct event *event);
    struct location_scan found;
    struct stream *of_events; /* a second reading, for analyses that want no totals; or NULL */
    bool was_read, is_paused;
    uint64_t paused_at;

    ARRAY(struct team_level) teams;
    struct intern suspended;              /* the task_id of each suspended task with open calls */
    ARRAY(region_stack) suspended_stacks; /* those calls, by the number in `suspended` */
    bool is_task_scan;
    uint64_t task_switches;

    uint32_t late_attributes[6]; /* records.c looks them up when it first needs them */
    bool has_late_attributes;

    uint32_t inter_comm; /* the last one used, and the group in which its peers are */
    const struct group *remote;
};

/* stream.c. A function that returns false has found damage after which reading must stop. */
void stream_start(struct stream *stream, const struct trace *trace, uint32_t location);
void stream_listen(struct stream *stream, const struct job *job);
/* Every record begins with this. */
bool stream_advance(struct stream *stream, uint64_t time, OTF2_AttributeList *attributes);
bool stream_enter(struct stream *stream, uint32_t region);
void stream_leave(struct stream *stream, uint32_t region);
void stream_event(struct stream *stream, enum event_family family, const struct event *event);
void stream_pause(struct stream *stream, bool paused);
void stream_push(struct stream *stream, struct frame frame);
void stream_pop(struct stream *stream);
/* Leaves what is open. The listeners remain, to be merged. */
void stream_end(struct stream *stream);
void stream_free(struct stream *stream);

static inline struct team_level *innermost_team(const struct stream *stream)
{
    return &stream->teams.items[stream->teams.count - 1];
}

static inline void stream_damaged(struct stream *stream, const char *damage)
{
    if (stream->found.damage == NULL)
        stream->found.damage = damage;
}

/* tasks.c */
void begin_team(struct stream *stream);
void end_team(struct stream *stream);
void suspend_task(struct stream *stream);
void resume_task(struct stream *stream, struct task_id task);
void complete_task(struct stream *stream, struct task_id task);
void free_tasks(struct stream *stream);
/* True if a task scan is needed, after which end_task_scan must be called. */
bool begin_task_scan(struct trace *trace);
void end_task_scan(struct trace *trace);
void free_task_runs(struct task_runs *task_runs);

/* records.c: the callbacks for Enter, Leave, tasks and the given families. */
OTF2_EvtReaderCallbacks *new_event_callbacks(unsigned families);

/* location.c: reads the location's files into the stream, and tells `progress` of each batch. */
struct progress;
void read_location(struct stream *stream, const OTF2_EvtReaderCallbacks *callbacks,
                   struct progress *progress);
/* Only looks whether those files are there and whole. */
void check_location(struct stream *stream);

/* slices.c: the same two for a location that has totals. */
void read_slices(struct stream *stream, bool needs_slices);
void check_slices(struct stream *stream);

#endif
