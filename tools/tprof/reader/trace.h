/* An open OTF2 archive: what it defines, and which part of it the user looks at.
 *
 * Whatever ids the archive uses, things here refer to each other by their index in the arrays of
 * struct trace, or NONE. Every text is valid UTF-8 without control characters, and is "" rather
 * than NULL. Times are ticks since the archive's first event. */
#ifndef TPROF_READER_TRACE_H
#define TPROF_READER_TRACE_H
#include "common/base/alloc.h"
#include "common/base/intern.h"
#include "common/format/names.h"

#include <otf2/OTF2_Definitions.h>
#include <stdbool.h>
#include <stdint.h>

#define NONE UINT32_MAX

struct property {
    const char *name;
    const char *text; /* any value in words: a region's name, "file:line", digits */
    uint32_t index;   /* the region or site, for values of those types */
};

struct properties {
    struct property *items;
    size_t count, capacity;
};

/* The first value of that name: NULL or NAN if there is none. */
const char *property_text(const struct properties *properties, const char *name);
double property_number(const struct properties *properties, const char *name);

/* Reports write this before the name of a sampled function. */
#define SAMPLE_PREFIX "[SAMPLE] "

/* All regions of one name, which is what reports have rows for. Functions that share a name but
 * not a file are kept apart as "name (file)". */
struct function {
    const char *name, *file;
    const char *label; /* for people to read: the name, and " [throttled]" if it is */
    uint32_t line;
    OTF2_Paradigm paradigm;
    OTF2_RegionRole role;
    bool throttled;
    size_t file_in_name; /* the length of the " (file.c)" that tells it from a namesake, or 0 */
};

/* "mpi", "openmp", "thread", "io", "gpu", "phase", "root" or, for the program's own, "user". */
const char *function_kind(const struct function *function);

/* Whether it only stands for the whole program, as .application does. */
static inline bool is_root(const struct function *function)
{
    return function->paradigm == OTF2_PARADIGM_MEASUREMENT_SYSTEM;
}

struct region {
    const char *name, *file;
    uint32_t line;
    uint32_t function;
    OTF2_Paradigm paradigm;
    OTF2_RegionRole role;
};

/* Whether a Python function's file is of the standard library or of an installed package. */
bool is_python_library(const char *file);
/* Returns the path without "./" and "folder/../", to be freed. The files need not exist here. */
char *without_detours(const char *file);

/* A source code location. */
struct site {
    const char *file;
    uint32_t line;
};

struct process {
    uint32_t rank;          /* the world rank; other processes have numbers that no rank has */
    bool is_rank;           /* in the MPI world; without MPI, any process that no other one made */
    bool recorded;          /* false for a rank that was not traced */
    bool selected;          /* recorded, and among the ranks of the view */
    uint32_t host;          /* NONE if unknown */
    uint32_t parent;        /* the process that made it, or NONE */
    uint32_t first, end;    /* its locations; the first is its main thread */
    const char *mpi_unseen; /* see why_mpi_unseen in gaps.h */
    struct properties properties;
};

enum location_kind {
    LOCATION_THREAD,
    LOCATION_DEVICE,
    LOCATION_METRIC,
};

/* What a pass over the events found in one location, whatever time the view selects. It is all
 * zeros until the location has been read. */
struct location_scan {
    uint64_t events;
    uint64_t recorded;    /* about how many events it had, with those that are only in totals */
    uint64_t first, last; /* the times of its first and last event */
    uint64_t paused;      /* ticks */
    const char *damage;   /* NULL, or what is wrong, as in "has calls that do not nest" */
};

/* A location is what OTF2 keeps one list of events for: a thread, or a queue of a device. */
struct location {
    uint64_t id; /* as in the archive */
    const char *name;
    enum location_kind kind;
    uint32_t process, rank;
    uint32_t thread;    /* its place in the process, from 0 */
    uint64_t events;    /* the number that the definitions give */
    const char *device; /* the name of its accelerator, or "" */
    uint32_t device_id; /* the same for all queues of one accelerator, or NONE */
    struct location_scan found;
    struct properties properties;
};

/* For MPI the members are world ranks; for the other paradigms they are locations. */
struct group {
    uint32_t *members;
    uint32_t size;
    bool is_self, has_world_peers;
};

/* One dimension of a Cartesian grid. */
struct dimension {
    uint32_t size;
    bool is_periodic;
};

struct comm {
    OTF2_Paradigm paradigm;
    const struct group *group;
    const struct group *other;    /* the second group of an inter-communicator, else NULL */
    const char *name;             /* as the archive has it, or made from its id */
    ARRAY(struct dimension) grid; /* empty unless it is Cartesian; the last runs fastest */
};

/* The number of its members, in both groups. */
static inline uint32_t comm_size(const struct comm *comm)
{
    return (comm->group->is_self ? 1 : comm->group->size) +
           (comm->other != NULL ? comm->other->size : 0);
}

struct io_file {
    const char *path;
};

struct io_handle {
    const char *layer;     /* its I/O paradigm's identification: "POSIX", "ISOC", "MPI-IO" */
    uint32_t file, parent; /* parent is the handle of the layer above */
    uint32_t comm;         /* among which it was opened, or NONE */
};

/* A metric member. */
struct metric {
    const char *name;
    OTF2_MetricMode mode;
    double scale;    /* a value times this is in the metric's unit */
    bool is_counter; /* it accumulates, and is read at every Enter and Leave */
};

/* A calling context. Its parent has a lower index. */
struct context {
    uint32_t region, site, parent;
    struct properties properties;
};

/* An interrupt generator. */
struct sampler {
    const char *name;
    bool counts_time;
    double period; /* seconds or events between samples */
};

/* A view is the part of a run that the user looks at. A view of all zeros is the whole run. The
 * texts must outlive the trace. */
struct view {
    const char *ranks; /* a list for common/base/ranks.h, or NULL */
    double from, to;   /* seconds since the first event; a `to` of 0 is the end */
    const char *phase; /* only while some thread of the process is in this region, or NULL */
};

struct trace {
    char *path;   /* the result, as the user would name it */
    char *anchor; /* the file that is read */
    const char *creator;
    uint64_t ticks_per_second, length;
    uint64_t realtime; /* of the first event, in nanoseconds since 1970; 0 if unknown */
    bool has_mpi;
    bool begins_after_init; /* it lacks MPI_Init, and each rank's events begin where that ends */
    uint32_t rank_count;    /* recorded or not; the first processes are these, in rank order */
    struct view view;
    bool has_sampled_phase; /* the view's phase is a function that only samples have seen */
    struct properties properties;

    ARRAY(const char *) hosts;
    ARRAY(struct process) processes;
    ARRAY(struct location) locations; /* by process, then thread */
    ARRAY(struct function) functions;
    ARRAY(struct region) regions;
    ARRAY(struct site) sites;
    ARRAY(struct comm) comms;
    ARRAY(uint32_t) windows; /* each RMA window's communicator */
    ARRAY(struct io_file) files;
    ARRAY(struct io_handle) handles;
    ARRAY(struct metric) metrics;
    ARRAY(struct context) contexts;
    ARRAY(struct sampler) samplers;
    ARRAY(const char *) attributes; /* their names */

    struct trace *samples;      /* NULL until trace_samples has opened them */
    const char *samples_damage; /* why they could not be opened, or NULL */

    struct reader *reader;
};

/* Opens an anchor file, or the archive in a folder. On failure returns NULL and one line in
 * `*error`, which the caller frees. A command uses result_open (cli/result.h) instead, which first
 * converts what a live or dead run has left. */
struct trace *trace_open(const char *path, char **error);
/* The anchor file that trace_open would read, to free. Fails like trace_open. */
char *find_anchor(const char *path, char **error);
/* As trace_open, for a result `path` whose anchor is known. It takes over `anchor` and `scratch`,
 * which is NULL or a folder that trace_close deletes. */
struct trace *trace_open_anchor(const char *path, char *anchor, char *scratch, char **error);
void trace_close(struct trace *trace);

/* The result's second archive, samples.otf2, with the same view and the same zero of time. It
 * belongs to `trace`. NULL if there is none that can be read. */
struct trace *trace_samples(struct trace *trace);

/* NULL, or a line to free if reading the trace or its samples met an error such as EIO. No figure
 * of such a trace may be shown. */
char *trace_read_error(const struct trace *trace);

/* Narrows all later reading, and destroys the results of earlier analyses. Fails like trace_open
 * if the view names no rank, time or phase of this trace. */
bool trace_set_view(struct trace *trace, const struct view *view, char **error);

/* How much of the time from `begin` to `end` is in the view, for one process. Where totals are read
 * (summed.h) it agrees with them, and so is exact only for whole slices. */
uint64_t trace_time_in_view(const struct trace *trace, uint32_t process, uint64_t begin,
                            uint64_t end);
/* The same for a time that has single events, as an analysis with READS_EVENTS sees it. */
uint64_t trace_event_time_in_view(const struct trace *trace, uint32_t process, uint64_t begin,
                                  uint64_t end);

uint32_t trace_selected_ranks(const struct trace *trace);

/* Returns a harmless copy of `text` that lives as long as the trace. */
const char *trace_keep_text(struct trace *trace, const char *text);

/* The first rank whose sampling stood back, or NULL. */
const struct process *unsampled_rank(const struct trace *trace);

/* Whether any function of the program itself was instrumented. */
bool trace_has_own_functions(const struct trace *trace);

/* The function that a user means by `name`, which may be escaped or shortened as in a report; or
 * NONE. A recorded function comes before any sampled one. If several fit, `*error` becomes a line
 * that lists them, which the caller frees. */
uint32_t trace_find_function(const struct trace *trace, const char *name, char **error);

/* NULL for NONE. */
static inline const char *trace_function_name(const struct trace *trace, uint32_t function)
{
    return function != NONE ? trace->functions.items[function].name : NULL;
}

/* "file:line", or what is known of it; NULL for NONE. It lives as long as the trace. */
const char *trace_site_text(const struct trace *trace, uint32_t site);

/* A communicator's name for people: the one that the program gave it, or else how it was made, as
 * in "MPI_Comm_split (solver.c:41)". Several may have the same. NULL for NONE. */
const char *trace_comm_text(const struct trace *trace, uint32_t comm);

/* Whether the view leaves out some of the run's time. */
static inline bool view_limits_time(const struct view *view)
{
    return view->from > 0 || view->to > 0 || view->phase != NULL;
}

/* Whether a process is a rank that the view selects. Means "over ranks" are over these. */
static inline bool is_selected_rank(const struct process *process)
{
    return process->is_rank && process->selected;
}

static inline double trace_seconds(const struct trace *trace, double ticks)
{
    return ticks / (double)trace->ticks_per_second;
}

static inline uint64_t trace_ticks(const struct trace *trace, double seconds)
{
    double ticks = seconds * (double)trace->ticks_per_second + 0.5;

    return ticks > 0 ? (uint64_t)(ticks < 0x1p62 ? ticks : 0x1p62) : 0;
}

static inline bool trace_selects(const struct trace *trace, const struct location *location)
{
    return trace->processes.items[location->process].selected;
}

#endif
