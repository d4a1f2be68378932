/* A "party" is the ranks that one operation waits for. Those of a wildcard or a collective are
 * found once, and shared by all who wait there. */
#ifndef TPROF_DIAGNOSIS_HANG_PARTIES_H
#define TPROF_DIAGNOSIS_HANG_PARTIES_H
#include "tools/tprof/diagnosis/hang/standings.h"

typedef ARRAY(uint32_t) rank_array;

struct party {
    rank_array ranks; /* rising; empty if nobody is missing */
    bool needs_all;   /* and not just one of them */
    bool is_wildcard; /* so the waiting rank may be among them */
    bool is_mismatch; /* they have made another collective call in place of this one */
    bool is_needed;   /* the collective cannot end without them */
    bool has_posters; /* some have begun it, and may have to call MPI again to move it on */
};

/* Set the first member, and leave the others zero. */
struct parties {
    const struct standings *standings;
    struct intern index;
    ARRAY(struct party) all;
};

/* These return an index of `all`. The operation must have a communicator. */
uint32_t party_of_rank(struct parties *parties, uint32_t rank);
uint32_t party_of_operation(struct parties *parties, uint32_t rank,
                            const struct operation *operation);
uint32_t party_of_finalize(struct parties *parties);

void parties_free(struct parties *parties);

/* Sorts the ranks, and drops those that are repeated. */
void sort_ranks(rank_array *ranks);

#endif
