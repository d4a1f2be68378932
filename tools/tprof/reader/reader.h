/* What the files of reader/ share. No other folder includes it. */
#ifndef TPROF_READER_READER_H
#define TPROF_READER_READER_H
#include "common/base/map.h"
#include "common/base/sort.h"
#include "tools/tprof/reader/analysis.h"
#include "tools/tprof/reader/paths.h"

#include <errno.h>
#include <otf2/otf2.h>
#include <pthread.h>
#include <stdatomic.h>

#define ANCHOR_SUFFIX ".otf2"
#define SAMPLES_ANCHOR "samples" ANCHOR_SUFFIX
#define MAX_LOCATIONS 1000000
#define MAX_DEPTH 1000000

/* The kinds of definition that have ids. */
enum id_kind {
    ID_STRING,
    ID_NODE,
    ID_PROCESS,
    ID_LOCATION,
    ID_REGION,
    ID_SITE,
    ID_GROUP,
    ID_COMM,
    ID_DIMENSION,
    ID_WINDOW,
    ID_IO_LAYER,
    ID_FILE,
    ID_HANDLE,
    ID_METRIC,
    ID_METRIC_CLASS,
    ID_CONTEXT,
    ID_SAMPLER,
    ID_ATTRIBUTE,
    ID_KINDS,
};

/* The indexes of one kind's ids. Most writers count their ids from 0, which needs no table. */
struct ids {
    uint32_t dense; /* the ids below this are their own indexes */
    struct map others;
};

/* Definitions as the archive has them, until processes.c has numbered the processes. */
struct raw_process {
    uint32_t id, node, creator;
    const char *name;
    bool is_device;
};

struct raw_group {
    struct group group;
    uint64_t *members;
    OTF2_GroupType type;
    OTF2_Paradigm paradigm;
};

struct metric_class {
    uint32_t *members;
    uint32_t count;
};

struct interval {
    uint64_t begin, end;
    uint64_t before; /* the length of all earlier ones */
};

struct intervals {
    struct interval *items;
    size_t count, capacity;
};

/* An analysis that was asked for. The trace destroys the result of an `owned` one. */
struct job {
    const struct analysis *analysis;
    void *result;
    bool owned, done;
};

struct reader {
    char *scratch;         /* a folder to delete when the trace is closed, or NULL */
    char *stem;            /* the anchor without ".otf2" */
    bool is_own;           /* written by tprof */
    bool is_eztrace;       /* written by EZTrace */
    unsigned gaps;         /* of gaps.h, which all its processes have */
    uint64_t *shifts;      /* ticks to add to each process's times, or NULL */
    bool is_samples;       /* the second archive of a result */
    struct totals *totals; /* NULL unless the run is summed */
    uint64_t offset, event_chunk, definition_chunk;

    struct intern texts; /* owns the trace's texts */
    struct ids ids[ID_KINDS];
    ARRAY(const char *) strings, nodes, io_layers, site_texts;
    ARRAY(uint32_t) attribute_ids;
    ARRAY(struct raw_process) raw_processes;
    ARRAY(struct raw_group) groups;
    ARRAY(struct dimension) dimensions;
    ARRAY(struct metric_class) metric_classes;
    uint32_t calls_attribute, periods_attribute, site_attribute, summed_attribute;

    /* For each process; NULL if the view has all of the time. The two are the same, unless totals
     * are read: then the first is rounded to slices, and has a phase where it is replayed. */
    struct intervals *in_view, *events_in_view;
    ARRAY(struct job) jobs;
    uint32_t share, shares; /* this process reads the locations with index % shares == share */

    atomic_int read_error;        /* the errno of a read that failed, or 0 */
    atomic_bool has_deep_paths;   /* some call is deeper than a call path can be */
    atomic_bool has_shared_paths; /* the totals have calls on paths past a limit */
    bool has_tried_samples, has_checked_files;
    struct task_runs *task_runs; /* see tasks.c */

    pthread_mutex_t lock; /* guards the paths and the task runs */
    struct map path_index;
    ARRAY(struct path) paths;
};

static inline uint32_t index_of(const struct trace *trace, enum id_kind kind, uint64_t id)
{
    const struct ids *ids = &trace->reader->ids[kind];

    return id < ids->dense ? (uint32_t)id : map_get(&ids->others, id);
}

/* A file that is absent is damage to the archive. Any other errno says nothing about the archive,
 * and the next try may succeed. */
static inline bool means_absent(int error)
{
    return error == ENOENT || error == ENOTDIR;
}

/* `error` is an errno, or 0 for none. */
static inline void note_read_error(const struct trace *trace, int error)
{
    if (error != 0)
        trace->reader->read_error = error;
}

/* trace.c */
/* Takes over `anchor`. */
struct trace *new_trace(const char *path, char *anchor);
/* Reads the definitions. Returns NULL, or what is wrong. */
const char *load_archive(struct trace *trace);
/* As trace_keep_text, and frees `text`. */
const char *keep_and_free(struct trace *trace, char *text);
const char *string_of(const struct trace *trace, OTF2_StringRef id);

/* The path of a file beside the anchor, to free. */
char *path_beside(const struct trace *trace, const char *name);

/* otf2_guards.c */
/* Between these two the OTF2 library prints nothing. The first returns what the second takes. */
OTF2_ErrorCallback otf2_catch_errors(void);
void otf2_release_errors(OTF2_ErrorCallback previous);
/* Returns and forgets the errno of a call that failed on this thread, in the library or in one of
 * the checks below; 0 if none did. */
int otf2_take_error(void);

/* Opens the anchor with the OTF2 library. */
OTF2_Reader *otf2_open(const char *anchor);

/* Whether it is safe to give the anchor to the library. */
bool otf2_anchor_is_sane(const char *path);

enum file_state {
    FILE_WHOLE,
    FILE_CUT,
    FILE_MISSING,
};

/* Checks a file of the archive before libotf2 reads it, because libotf2 loops forever on a file
 * that is cut off. `*records` becomes the most records that may be read from it: for an event file
 * that is cut off, those in its whole chunks. */
enum file_state otf2_check_file(const char *path, uint64_t chunk, uint64_t *records);

/* definitions.c, references.c, processes.c, functions.c and properties.c */
/* Returns NULL, or what is wrong. */
const char *read_definitions(struct trace *trace);
void listen_for_references(OTF2_GlobalDefReaderCallbacks *callbacks);
/* Gives `id` the next index of its kind. False if it has one already. */
bool claim_id(struct trace *trace, enum id_kind kind, uint64_t id);
void number_processes(struct trace *trace);
void name_functions(struct trace *trace);
/* Returns an array to free. It has for each region the end of its file's path that tells it from
 * other functions of its name, or NULL if it needs none. */
const char **find_namesakes(struct trace *trace);
void listen_for_properties(OTF2_GlobalDefReaderCallbacks *callbacks);
void apply_properties(struct trace *trace);

/* unseen.c */
void find_unseen_mpi(struct trace *trace);

/* pass.c */
void forget_results(struct trace *trace);

/* paths.c */
/* `cache` belongs to the calling thread. */
uint32_t find_path(const struct trace *trace, struct map *cache, uint32_t parent,
                   uint32_t function);

/* phases.c. Adds to each process's intervals when it is in `function`. `in_totals` may be NULL. */
void find_phase(struct trace *trace, uint32_t function, struct intervals *in_events,
                struct intervals *in_totals);

/* sampled_phases.c. The same for a sampled function. Returns false if its calls are too short for
 * the samples to say when it ran. */
bool find_sampled_phase(struct trace *trace, uint32_t function, struct intervals *in_events,
                        struct intervals *in_totals);

/* view.c */
void free_view(struct trace *trace);
/* Gives the archive of samples the view of the trace that it belongs to. */
void copy_view(struct trace *samples, const struct trace *owner);

#endif
