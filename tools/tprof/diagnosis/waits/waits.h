/* Who waits for whom and why, the critical path, and the times behind the POP efficiencies.
 *
 * It reads the events twice: once for the MPI calls, and once to see which functions ran on the
 * critical path and before each wait. Every rank is read, and the view then cuts the figures.
 * A summed run has estimates (estimate.h), but its times in and outside MPI are exact.
 * Times are ticks; what does not hold for a result with gaps is NAN. */
#ifndef TPROF_DIAGNOSIS_WAITS_WAITS_H
#define TPROF_DIAGNOSIS_WAITS_WAITS_H
#include "tools/tprof/reader/analysis.h"
#include "tools/tprof/reader/paths.h"

/* The most single waits that are kept, for the timeline. */
#define MAX_SINGLE_WAITS 200000
/* A message below this size is tiny, and a wait for it below this time is its latency. */
#define TINY_BYTES 1024
#define LATENCY_SECONDS 50e-6

enum wait_kind {
    LATE_SENDER,
    LATE_RECEIVER,
    WAIT_AT_BARRIER,
    WAIT_AT_NXN,
    LATE_BROADCAST,
    EARLY_REDUCE,
    EARLY_SCAN,
    WAIT_AT_CREATE,
    WAIT_AT_FREE,
    WAIT_AT_FILE,
    WAIT_AT_FENCE,
    LATE_POST,
    EARLY_WAIT,
    LOCK_CONTENTION,
    WAIT_FOR_PROGRESS,
    WAIT_KINDS
};

/* As in JSON, "late_sender", and for people, "late sender". */
const char *wait_kind_key(enum wait_kind kind);
const char *wait_kind_name(enum wait_kind kind);

/* Whether the late rank makes the same call as the waiting one. */
static inline bool is_collective_wait(enum wait_kind kind)
{
    return kind >= WAIT_AT_BARRIER && kind <= WAIT_AT_FENCE;
}

/* Where an MPI call is made, and what the selected ranks spend there. */
struct place {
    uint32_t path, site;
    uint64_t tiny_messages; /* sent, or collectives made */
    uint64_t tiny_time;     /* in calls that move only tiny ones, less waits beyond the latency */
    uint64_t transfer_time; /* in other calls that move data, less all waits */
    uint64_t other_time;    /* in calls that move none, such as probes and barriers, less waits */
    uint64_t calls;         /* polls that were folded count as one */
    bool waits_for_files;   /* a call here has completed nothing but requests on files */
};

/* The waits of one kind at one place that one rank causes. */
struct cause {
    enum wait_kind kind;
    uint32_t place, rank;
    uint32_t late_place; /* the call that this rank reached late, or NONE if no window saw it */
    /* What this rank spent longer in than the waiting ones, since they last met: an MPI function if
     * it was itself kept waiting. NONE if nothing stands out. */
    uint32_t function;
    uint32_t path;    /* on which it did so most */
    double explained; /* the share of the waiting that `function` accounts for */
    uint64_t time, latency_time;
    /* For most of its sampled waiting, the two ranks last met before the kept events begin. What
     * they did since then shows only that one lags, not where it fell behind. */
    bool is_cut;
};

/* The waits of one kind that one rank has at one place. */
struct wait_row {
    enum wait_kind kind;
    uint32_t place, rank;
    uint64_t count, time, longest;
    uint32_t cause;      /* the cause that has most of the time */
    uint64_t cause_time; /* how much that is */
};

struct single_wait {
    uint64_t begin, end;
    uint32_t location, cause_location;
    enum wait_kind kind;
};

struct span {
    uint64_t begin, end;
};

/* It is empty unless it begins before it ends. */
static inline struct span overlap(struct span a, struct span b)
{
    return (struct span){a.begin > b.begin ? a.begin : b.begin, a.end < b.end ? a.end : b.end};
}

struct spans {
    struct span *items;
    size_t count, capacity;
};

/* One call path's, or one function's, exclusive time. `id` is NONE for time outside any. */
struct critical_row {
    uint32_t id;
    uint64_t time; /* on the critical path */
    double mean;   /* over threads, without waits */
    uint64_t all;  /* on all threads of the run */
};

typedef ARRAY(struct critical_row) critical_rows;

static inline double critical_imbalance(const struct critical_row *row)
{
    return (double)row->time > row->mean ? (double)row->time - row->mean : 0;
}

/* What a thread is to OpenMP. Its first team decides. */
enum team_part {
    IN_NO_TEAM,
    LEADS_TEAMS, /* it also has work of its own, outside them */
    SERVES_TEAMS,
};

/* Times in the window. File I/O is outside MPI, also if MPI does it. */
struct thread_times {
    uint64_t all, outside_mpi;
    uint64_t busy; /* outside OpenMP's waits too */
    uint64_t io;   /* the part of that in file I/O */
    enum team_part team_part;
    bool works; /* it does a fair part of the program's work; see workers.c */
};

struct waits {
    struct span window; /* from the last exit from MPI_Init to the last entry to MPI_Finalize */
    double length;      /* of the window in the view */
    double ideal;       /* that length on an ideal network */
    bool window_has_pause;
    bool is_estimated;  /* the waits, `ideal` and the critical path rest on windows and totals */
    bool has_samples;   /* they name the causes, and divide the critical path */
    bool are_complete;  /* if not, the waits are lower bounds and there is no critical path */
    bool are_paired;    /* they are complete, but perhaps for the calls at the cut end of a run */
    bool is_too_large;  /* the run has too many calls, so there are no figures at all */
    uint64_t unmatched; /* messages and collectives whose partners are not in the trace */

    uint64_t *mpi_time;           /* for each process; MPI_Finalize and file I/O do not count */
    uint64_t *wait_time;          /* for each process */
    uint64_t *file_wait_time;     /* the part of both that is waiting in calls on files */
    struct thread_times *threads; /* for each location */
    /* By call path: the time outside MPI and parallel regions, of the main threads whose ranks have
     * no other thread that works then. */
    ARRAY(uint64_t) serial_time;

    ARRAY(struct place) places;
    ARRAY(struct cause) causes;
    ARRAY(struct wait_row) rows;       /* of the selected ranks, the longest first */
    ARRAY(struct single_wait) singles; /* the longest ones, by location and time */
    uint64_t single_count;             /* how many there were */

    struct spans *critical; /* for each location, when the critical path runs on it, in order */
    critical_rows critical_functions, critical_paths; /* the longest first */
    size_t location_count;
};

/* Its path and its site are NONE if it is not known. */
static inline struct place late_place_of(const struct waits *waits, const struct cause *cause)
{
    return cause->late_place != NONE ? waits->places.items[cause->late_place]
                                     : (struct place){.path = NONE, .site = NONE};
}

/* Its result is a struct waits. */
extern const struct analysis waits_analysis;

/* Whether a thread does the program's work, on a rank that the view selects. */
bool is_worker(const struct trace *trace, const struct waits *waits, uint32_t location);

/* A matched message. It is sent when its call begins, and received when the completing one ends. */
struct message_arrow {
    uint32_t from, to; /* locations */
    uint64_t sent, received;
    uint64_t bytes;
};

typedef void message_visitor(void *context, const struct message_arrow *message);

/* Asks for waits_analysis, which must not have been read yet, and has it visit every message of the
 * run, whatever the view, by receiving location and time. */
void waits_visit_messages(struct trace *trace, message_visitor *visit, void *context);

/* Visits the same messages now, in a pass of its own that finds no waits. */
void visit_messages(struct trace *trace, message_visitor *visit, void *context);

/* The MPI function that is called at a place, and the function that calls it or NONE. */
uint32_t place_function(const struct trace *trace, const struct place *place);
uint32_t place_caller(const struct trace *trace, const struct place *place);

#endif
