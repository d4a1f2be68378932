/* Whether a launcher has started this same command in every one of its processes. Its variables do
 * not prove that: one rank's script may call tprof alone, and a shell may have inherited them. So
 * the processes of one host first meet at a socket, and one that finds no others works alone. */
#ifndef TPROF_TOPICS_PROFILE_DISTRIBUTED_LAUNCH_H
#define TPROF_TOPICS_PROFILE_DISTRIBUTED_LAUNCH_H
#include "common/base/alloc.h"

#include <stdbool.h>

enum company {
    COMPANY_NONE,
    /* All ranks are on this host and have met. A script started them, and may yet start an MPI
     * program, so tprof must not use up their one MPI_Init. */
    COMPANY_IN_SCRIPTS,
    /* All ranks are on this host and have met, and the launcher itself started them. */
    COMPANY_LAUNCHED,
    /* The same holds for the ranks on this host. Only MPI_Init can tell about the other hosts. */
    COMPANY_LIKELY,
};

struct launch {
    enum company company;
    bool is_open_mpi;
    long rank, size;
    ARRAY(int) sockets; /* of a host's first process to the others, or of another to the first */
};

struct launch launch_meet(char **argv);

/* The first process gives its exit status to the others, which wait for it. */
void launch_send_status(struct launch *launch, int status);
int launch_await_status(struct launch *launch);

/* Runs the command anew, alone, unless launch_confirm is called within a time limit. */
void launch_doubt(const struct launch *launch, char **argv);
void launch_confirm(void);

#endif
