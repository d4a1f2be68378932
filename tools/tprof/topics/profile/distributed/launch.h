/* Whether a launcher has started this same command in every one of its processes. A tprof that a
 * script or a shell starts works alone. But a script that ends with exec leaves no sign of itself,
 * so the processes of one host first meet at a socket, and one that finds no others works alone. */
#ifndef TPROF_TOPICS_PROFILE_DISTRIBUTED_LAUNCH_H
#define TPROF_TOPICS_PROFILE_DISTRIBUTED_LAUNCH_H
#include <stdbool.h>

/* All is zero for a process that works alone. */
struct launch {
    long rank, size;
    const char *size_variable;
    unsigned long command; /* a checksum of the current folder and the arguments */
    bool is_open_mpi, can_start_mpi;
    bool has_other_hosts; /* only MPI_Init can tell whether they run tprof too */
    bool is_first_of_host;
};

struct launch launch_meet(char **argv);

/* Runs the command anew, alone, unless launch_confirm is called within a time limit. */
void launch_doubt(const struct launch *launch, char **argv);
void launch_confirm(void);

#endif
