/* For the advice on file I/O: the calls that may have one fault, what they cost, and where. */
#ifndef TPROF_TOPICS_IO_SUSPECTS_H
#define TPROF_TOPICS_IO_SUSPECTS_H
#include "tools/tprof/topics/adviser.h"
#include "tools/tprof/topics/io/groups.h"

struct inquiry {
    struct adviser *adviser;
    const io_entries *entries;
    bool *is_claimed; /* for each entry: its time is explained */
};

struct suspects {
    const struct inquiry *inquiry;
    bool *has; /* for each entry; the caller frees it */
    struct io_row sum;
    double gain; /* seconds */
};

/* The unclaimed calls of the program that pass `test`, whose context is the trace. */
struct suspects find_suspects(const struct inquiry *inquiry, io_filter *test);

/* For another choice: start with none, fill in `has`, and have the sum and the gain set. */
struct suspects no_suspects(const struct inquiry *inquiry);
void weigh_suspects(struct suspects *suspects);

/* An io_filter whose context is a struct suspects. */
bool is_suspect(const struct io_entry *entry, const void *context);
struct io_groups group_suspects(const struct suspects *suspects, unsigned by);
bool are_worth_advice(const struct suspects *suspects, double share);
void claim_suspects(const struct suspects *suspects);

/* The line whose calls cost most. */
struct culprit {
    struct io_row row;
    uint32_t function;
    char *text; /* as in "save > write (out.c:7) on /data/out" */
};

/* There must be suspects. */
struct culprit find_culprit(const struct suspects *suspects);

/* Adds the advice and claims the suspects. It takes over `text`, and frees the culprit. */
void blame(const struct suspects *suspects, struct culprit *culprit, const char *kind, char *text);

/* `function` may be NONE. */
const char *io_call_name(const struct trace *trace, uint32_t function);

#endif
