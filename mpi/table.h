/* The adapter's tables, which find its own object for one of MPI's handles. */
#ifndef MPI_TABLE_H
#define MPI_TABLE_H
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

/* Like realloc and free, but unseen by other adapters. A failure is reported as lost events. */
void *memory_resize(void *memory, size_t size);
void *memory_zeroed(size_t size);
void memory_free(void *memory);

#endif
