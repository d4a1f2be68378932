/* Works out what the threads of a rank that was killed or is alive were waiting for. */
#ifndef TPROF_CONVERT_FAMILIES_MPI_FINAL_THREADS_H
#define TPROF_CONVERT_FAMILIES_MPI_FINAL_THREADS_H
#include "tools/convert/families/mpi/final_records.h"
#include "tools/convert/process/conversion.h"

struct unfinished {
    struct final_operation operation;
    uint64_t request; /* 0 for a blocking call */
};

typedef ARRAY(struct unfinished) unfinished_array;

/* The collective that a thread had begun and not ended at its last record. */
struct open_collective {
    struct final_operation operation;
    uint64_t time;
};

typedef ARRAY(struct open_collective) open_collective_array;

/* Adds each thread's SPOOL_MPI_FINAL_THREAD to the digest. `operations` has the pending requests:
 * this gives them their waiters, and adds the operations of blocking calls. */
void final_threads_add(struct conversion *conversion, const open_collective_array *collectives,
                       unfinished_array *operations);

#endif
