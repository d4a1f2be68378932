/* Hash tables that find the adapter's own object for one of MPI's handles. */
#ifndef TPROF_MPI_TABLE_H
#define TPROF_MPI_TABLE_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A handle is a pointer in one MPI and an int in another. */
#define KEY(handle) ((uint64_t)(uintptr_t)(handle))

/* The first member of whatever a table holds. */
struct table_entry {
    struct table_entry *next, **link; /* `link` is the pointer that points to this entry */
    uint64_t key;
};

/* A zeroed table is empty. A key may occur more than once; the newest entry is found first. */
struct handle_table {
    struct table_entry **buckets, *only_bucket;
    size_t count, mask;
};

void table_add(struct handle_table *table, struct table_entry *entry, uint64_t key);
void *table_find(struct handle_table *table, uint64_t key);
/* The next older entry with the same key, or NULL. */
void *table_next(const struct table_entry *entry);
void table_remove(struct handle_table *table, const struct table_entry *entry);
/* Removes and returns what table_find would return. */
void *table_take(struct handle_table *table, uint64_t key);
/* Empties the table, and returns its entries as a list that is linked through `next`. */
struct table_entry *table_take_all(struct handle_table *table);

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

static inline void table_add_locking(struct handle_table *table, struct table_entry *entry,
                                     uint64_t key)
{
    tables_lock();
    table_add(table, entry, key);
    tables_unlock();
}

static inline void *table_find_locking(struct handle_table *table, uint64_t key)
{
    tables_lock();
    void *found = table_find(table, key);
    tables_unlock();
    return found;
}

static inline void *table_take_locking(struct handle_table *table, uint64_t key)
{
    tables_lock();
    void *found = table_take(table, key);
    tables_unlock();
    return found;
}

#endif
