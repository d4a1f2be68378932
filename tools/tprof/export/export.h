/* Writing a trace in the formats of other tools. */
#ifndef TPROF_EXPORT_EXPORT_H
#define TPROF_EXPORT_EXPORT_H
#include "tools/tprof/reader/trace.h"

#include <stdio.h>

/* Call stacks with their own time, from recorded calls or from samples. */
struct export_node {
    uint32_t parent; /* a lower index, or NONE */
    const char *name, *file;
    uint32_t line;
    uint64_t count; /* of calls, or of samples */
    double seconds;
};

struct stack_table {
    struct export_node *items;
    size_t count, capacity;
    bool is_sampled;
};

/* The caller frees the items. Without samples the second is empty and not `is_sampled`. */
struct stack_table stacks_from_calls(struct trace *trace);
struct stack_table stacks_from_samples(struct trace *trace);
/* The one tree of calls and samples. Its counts are those of the calls. */
struct stack_table stacks_from_both(struct trace *trace);

/* The caller checks `out` for errors. */
void write_folded(FILE *out, const struct stack_table *stacks);
void write_pprof(FILE *out, const struct stack_table *stacks, const struct trace *trace);
void write_perfetto(FILE *out, struct trace *trace);

struct tau_remarks {
    uint32_t empty_ranks;       /* that are left out, and get an empty file */
    bool has_approximate_sizes; /* of messages */
};

/* Reads all that write_tau needs. */
void read_for_tau(struct trace *trace);
/* Writes profile.N.0.T into an existing folder. On failure it leaves no file, and returns false
 * with errno set. */
bool write_tau(const char *folder, struct trace *trace, struct tau_remarks *remarks);

#endif
