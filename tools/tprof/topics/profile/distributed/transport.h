/* The few MPI calls that distributed reading needs. They are built once for each MPI, as a library
 * that tprof loads only under a launcher, so that tprof itself runs where no MPI is installed. */
#ifndef TPROF_TOPICS_PROFILE_DISTRIBUTED_TRANSPORT_H
#define TPROF_TOPICS_PROFILE_DISTRIBUTED_TRANSPORT_H
#include <stdbool.h>
#include <stddef.h>

/* A block of bytes, to free. */
struct buffer {
    char *bytes;
    size_t size;
};

struct transport {
    bool is_open_mpi;
    bool predates_prrte; /* it is an Open MPI before 5, which the launcher of 5 may not suit */
    void (*start)(int *rank, int *size);
    void (*send)(int to, struct buffer buffer);
    struct buffer (*receive)(int from);
    void (*stop)(void);
};

#define TRANSPORT_SYMBOL "tprof_transport"

#endif
