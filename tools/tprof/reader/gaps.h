/* What a result lacks. After any pass over the events, every file that is missing or cut off is
 * known. Other damage is known only for the locations that have been read. */
#ifndef TPROF_READER_GAPS_H
#define TPROF_READER_GAPS_H
#include "tools/tprof/reader/trace.h"

enum gap {
    GAP_UNRECORDED = 1 << 0,
    GAP_DIED = 1 << 1,
    GAP_RUNNING = 1 << 2,
    GAP_STOPPED = 1 << 3, /* recording ended before the process did */
    GAP_DAMAGED = 1 << 4,
    GAP_PAUSED = 1 << 5,
    GAP_LOST = 1 << 6,             /* single events */
    GAP_UNKNOWN_END = 1 << 7,      /* it may have exited or died */
    GAP_MPI_UNSEEN = 1 << 8,       /* it communicates through calls that were not recorded */
    GAP_MESSAGES_MISSING = 1 << 9, /* some of its recorded calls do not say what they moved */
    GAP_CLOCK_APART = 1 << 10,     /* its times cannot be compared with those of other ranks */
    GAPS_THAT_CUT = GAP_UNKNOWN_END | GAP_DIED | GAP_RUNNING | GAP_STOPPED | GAP_DAMAGED,
};

unsigned gaps_of_process(const struct trace *trace, const struct process *process);
unsigned gaps_of_trace(const struct trace *trace);
unsigned gaps_of_ranks(const struct trace *trace);

/* The reason for GAP_MPI_UNSEEN, in words that complete "because ...", or NULL without that gap.
 * The second is for the first process that has it. */
const char *why_mpi_unseen(const struct trace *trace, const struct process *process);
const char *why_any_mpi_unseen(const struct trace *trace);

/* What another tool leaves out of an MPI function's records, or gives in a way of its own. */
enum omission {
    OMITS_SENT = 1 << 0, /* bytes */
    OMITS_RECEIVED = 1 << 1,
    OMITS_MESSAGES = 1 << 2, /* it has no record of those that it sends */
    OMITS_COMM = 1 << 3,     /* its time cannot be given to its communicator */
    OMITS_NEW_COMM = 1 << 4, /* calls on the communicator that it makes seem to be on another */
};

unsigned omissions_of_function(const struct trace *trace, uint32_t function);

/* Whether the archive of samples cannot be opened, or is damaged in some thread. */
bool has_damaged_samples(const struct trace *trace);

/* Whether all that was meant to be recorded is there, up to a normal end. */
bool is_complete(const struct trace *trace);

/* The first rank of the view that has exited with a status other than 0, or NULL. */
const struct process *failed_rank(const struct trace *trace);

double lost_events(const struct process *process);
double paused_seconds(const struct trace *trace, const struct process *process);

/* Whether the result says where a thread stood when its process died or was read. For a main
 * thread, that may be outside any call. */
bool has_position(const struct trace *trace, const struct location *location);

/* The times of a process's first and last event, once it has been read. */
void process_span(const struct trace *trace, const struct process *process, uint64_t *first,
                  uint64_t *last);

/* "rank 3" or "ranks 1,4-6" for the processes that `chosen` marks, cut short if long; to free. */
char *name_ranks(const struct trace *trace, const bool *chosen);

#endif
