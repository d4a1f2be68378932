/* The identities of communicators and windows. An identity is a hash that all members work out
 * without a message, from the parent's identity and the child's number among its children.
 *
 * A program may make and free such an object at every step, so the numbers repeat after a while.
 * The objects then share a definition, one after the other. That keeps the order of messages and
 * collectives on it, by which they are paired. An object whose identity is still in use gets the
 * next in a chain of substitutes. The members agree on that unless one of them frees the older
 * object before the newer is made, and another after. */
#ifndef TPROF_MPI_IDENTITY_H
#define TPROF_MPI_IDENTITY_H
#include "libtrace/adapter.h"
#include "mpi/table.h"

/* What an identity is made from. */
struct origin {
    uint64_t hash;
    bool is_shared; /* later objects may have it too */
};

/* The origin of the child `number` of something that has the origin `parent`. */
struct origin origin_of_child(struct origin parent, uint64_t number);

/* The same for the latest of a long line of ancestors, as when each step duplicates the last
 * step's communicator. `depth` counts them. */
struct origin origin_at_depth(struct origin parent, uint64_t depth);

/* The origin of the next object that the same `members` make with `tag`, where no common parent
 * numbers them. Both are hashes. */
struct origin origin_by_count(uint64_t members, uint64_t tag);

/* Returns how often it was called with this `kind` before. */
uint64_t count_creation(uint64_t kind);

struct identity {
    uint64_t hash;
    uint32_t id;                    /* in this process */
    uint32_t collectives;           /* how many it has had so far */
    bool is_new;                    /* it needs its definition */
    struct shared_identity *shared; /* NULL if it is one object's alone */
};

struct identity identity_take(struct origin origin, enum tprof_id_space space);
void identity_release(const struct identity *identity);

#endif
