#include "mpi/identity.h"

#include "common/format/mpi.h"
#include "mpi/memory.h"

#include <inttypes.h>

enum {
    /* So many children, ancestors or tags each have an identity of their own, or one for each so
     * many bytes of the room for single events if that gives more. */
    UNSHARED = 256,
    BYTES_PER_UNSHARED = 8192,
    CYCLE = 32, /* after those, the identities repeat with this period */
    /* So many identities at the start of a chain are never used again once they were found in use.
     * It then does not matter when the members free an object that has lived long. */
    RETIRED = 8
};

/* Keeps a repeated identity apart from those of a rank that was told to keep all events. */
#define SHARED_MARK (UINT64_C(1) << 63)

struct shared_identity {
    struct table_entry entry; /* its key is the hash */
    uint32_t id, collectives;
    bool is_in_use, is_retired;
};

struct creation_count {
    struct table_entry entry;
    uint64_t count;
};

static struct handle_table shared_identities, creation_counts;

static bool is_past_limit(uint64_t number)
{
    return number >= UNSHARED && number >= tprof_limit(UNSHARED, BYTES_PER_UNSHARED);
}

static struct origin repeated(uint64_t base, uint64_t number)
{
    return (struct origin){spool_mix(base, SHARED_MARK | number % CYCLE), true};
}

struct origin origin_of_child(struct origin parent, uint64_t number)
{
    return is_past_limit(number)
               ? repeated(parent.hash, number)
               : (struct origin){spool_mix(parent.hash, number), parent.is_shared};
}

struct origin origin_at_depth(struct origin parent, uint64_t depth)
{
    return is_past_limit(depth) ? repeated(0, depth) : parent;
}

uint64_t count_creation(uint64_t kind)
{
    tables_lock();
    struct creation_count *counter = table_find(&creation_counts, kind);
    if (counter == NULL && (counter = memory_zeroed(sizeof *counter)) != NULL)
        table_add(&creation_counts, &counter->entry, kind);
    uint64_t count = counter != NULL ? counter->count++ : 0;
    tables_unlock();
    return count;
}

/* Tags keep apart what several threads make at once, so those past the limit are spread too. */
struct origin origin_by_count(uint64_t members, uint64_t tag)
{
    struct origin kind = {spool_mix(members, tag), false};

    if (table_find_locking(&creation_counts, kind.hash) == NULL &&
        is_past_limit(count_creation(members))) {
        kind = repeated(members, kind.hash);
        return repeated(kind.hash, count_creation(kind.hash));
    }
    return origin_of_child(kind, count_creation(kind.hash));
}

/* Needs the tables' lock. Returns the first of the chain at `*hash` that is free, or NULL if that
 * has no entry yet. */
static struct shared_identity *find_free(uint64_t *hash)
{
    for (unsigned place = 0;; place++) {
        struct shared_identity *shared = table_find(&shared_identities, *hash);

        if (shared == NULL || (!shared->is_in_use && !shared->is_retired))
            return shared;
        shared->is_retired = place < RETIRED;
        *hash = spool_mix(*hash, SHARED_MARK);
    }
}

struct identity identity_take(struct origin origin, enum tprof_id_space space)
{
    if (!origin.is_shared)
        return (struct identity){origin.hash, tprof_new_id(space), .is_new = true};
    tprof_note("The program made more than %" PRIu64
               " communicators and windows from one communicator. The "
               "later ones share their definitions with those that were freed.",
               tprof_limit(UNSHARED, BYTES_PER_UNSHARED));
    tables_lock();

    struct shared_identity *shared = find_free(&origin.hash);
    struct identity identity = {origin.hash, shared != NULL ? shared->id : tprof_new_id(space),
                                shared != NULL ? shared->collectives : 0, shared == NULL, shared};

    if (shared == NULL && (identity.shared = memory_zeroed(sizeof *shared)) != NULL) {
        identity.shared->id = identity.id;
        table_add(&shared_identities, &identity.shared->entry, origin.hash);
    }
    if (identity.shared != NULL)
        identity.shared->is_in_use = true;
    tables_unlock();
    return identity;
}

void identity_release(const struct identity *identity)
{
    if (identity->shared == NULL)
        return;
    tables_lock();
    identity->shared->collectives = identity->collectives;
    identity->shared->is_in_use = false;
    tables_unlock();
}
