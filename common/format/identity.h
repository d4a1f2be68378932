/* Telling processes apart, and whether one still lives. Nothing here allocates. */
#ifndef TPROF_FORMAT_IDENTITY_H
#define TPROF_FORMAT_IDENTITY_H
#include "common/format/process.h"

#include <stdbool.h>
#include <stddef.h>

void identity_of_self(struct spool_identity *identity);

/* Turns this process's `identity` into that of `pid`, which runs in the same container. */
void identity_of_other(uint32_t pid, struct spool_identity *identity);

/* A process's "token" is its name in the spool. It is unique among the processes of all hosts, and
 * stays the same across an exec. */
#define IDENTITY_TOKEN_SIZE 96
void identity_token(const struct spool_identity *identity, char *token);

/* Copies the process id and start time from a token into `identity`. Returns false, and changes
 * nothing, unless the token is from the same boot and container as `identity`. */
bool identity_from_token(const char *token, struct spool_identity *identity);

/* Whether both processes read the same clocks. */
bool identity_shares_clocks(const struct spool_identity *a, const struct spool_identity *b);

/* Whether /proc knows processes by the ids that this one does. In a PID namespace that has not
 * mounted its own, an id there is some other process's. */
bool identity_proc_is_own(void);

enum liveness {
    IS_GONE,
    IS_ALIVE,
    MAY_BE_ALIVE /* it ran on another host, or in another container */
};
/* Whether the process `other` still runs, as far as the calling process, `self`, can tell. */
enum liveness identity_liveness(const struct spool_identity *other,
                                const struct spool_identity *self);

/* The parent of a process, or 0. */
uint32_t identity_parent(uint32_t pid);

#endif
