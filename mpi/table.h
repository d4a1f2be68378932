/* The adapter's tables, which find its own object for one of MPI's handles. */
#ifndef TPROF_MPI_TABLE_H
#define TPROF_MPI_TABLE_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A handle is a pointer in one MPI and an int in another. */
#define KEY(handle) ((uint64_t)(uintptr_t)(handle))

/* The first member of whatever a table holds. */
struct entry {
    struct entry *next, **link; /* `link` is the pointer that leads to it */
    uint64_t key;
};

/* All zeros is empty. A key may occur more than once; the newest entry is found first. */
struct table {
    struct entry **buckets, *only_bucket;
    size_t count, mask;
};

void table_add(struct table *table, struct entry *entry, uint64_t key);
void *table_find(struct table *table, uint64_t key);
/* The next older entry with the same key, or NULL. */
void *table_next(const struct entry *entry);
void table_remove(struct table *table, const struct entry *entry);
/* Removes and returns what table_find would return. */
void *table_take(struct table *table, uint64_t key);

/* One lock guards all tables. It is taken only if threads may call MPI at the same time, and is
 * never held across a call of MPI. */
extern bool tables_are_shared;
void tables_lock_shared(void);
void tables_unlock_shared(void);

static inline void tables_lock(void)
{
    if (tables_are_shared)
        tables_lock_shared();
}

static inline void tables_unlock(void)
{
    if (tables_are_shared)
        tables_unlock_shared();
}

/* These three take the lock for a single operation. */

static inline void table_add_locking(struct table *table, struct entry *entry, uint64_t key)
{
    tables_lock();
    table_add(table, entry, key);
    tables_unlock();
}

static inline void *table_find_locking(struct table *table, uint64_t key)
{
    tables_lock();
    void *found = table_find(table, key);
    tables_unlock();
    return found;
}

static inline void *table_take_locking(struct table *table, uint64_t key)
{
    tables_lock();
    void *found = table_take(table, key);
    tables_unlock();
    return found;
}

#endif
