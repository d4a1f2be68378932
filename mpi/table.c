#include "mpi/table.h"

#include "mpi/memory.h"

#include <sched.h>
#include <stdatomic.h>

bool tables_are_shared;
/* The lock is no pthread mutex, because its waits would be recorded as the program's. */
static atomic_flag lock = ATOMIC_FLAG_INIT;

void tables_lock_shared(void)
{
    while (atomic_flag_test_and_set_explicit(&lock, memory_order_acquire))
        sched_yield();
}

void tables_unlock_shared(void)
{
    atomic_flag_clear_explicit(&lock, memory_order_release);
}

static struct table_entry **bucket_for(struct handle_table *table, uint64_t key)
{
    if (table->buckets == NULL)
        return &table->only_bucket;
    return &table->buckets[key * UINT64_C(0x9e3779b97f4a7c15) >> 32 & table->mask];
}

static void push(struct table_entry **list, struct table_entry *entry)
{
    entry->next = *list;
    entry->link = list;
    if (*list != NULL)
        (*list)->link = &entry->next;
    *list = entry;
}

/* Moves a chain to the buckets of `table`, oldest first, which keeps equal keys in order. */
static void move_chain(struct handle_table *table, struct table_entry *chain)
{
    struct table_entry *reversed = NULL, *next;

    for (; chain != NULL; chain = next) {
        next = chain->next;
        chain->next = reversed;
        reversed = chain;
    }
    for (; reversed != NULL; reversed = next) {
        next = reversed->next;
        push(bucket_for(table, reversed->key), reversed);
    }
}

/* Without memory the table stays as it is, and only gets slower. */
static void grow(struct handle_table *table)
{
    size_t size = 4 * (table->mask + 1);
    struct handle_table grown = {memory_zeroed(size * sizeof(void *)), NULL, table->count,
                                 size - 1};

    if (grown.buckets == NULL)
        return;
    move_chain(&grown, table->only_bucket);
    for (size_t i = 0; table->buckets != NULL && i <= table->mask; i++)
        move_chain(&grown, table->buckets[i]);
    memory_free(table->buckets);
    *table = grown;
}

void table_add(struct handle_table *table, struct table_entry *entry, uint64_t key)
{
    if (++table->count > table->mask + 1)
        grow(table);
    entry->key = key;
    push(bucket_for(table, key), entry);
}

static struct table_entry *first_with(struct table_entry *entry, uint64_t key)
{
    while (entry != NULL && entry->key != key)
        entry = entry->next;
    return entry;
}

void *table_find(struct handle_table *table, uint64_t key)
{
    return first_with(*bucket_for(table, key), key);
}

void *table_next(const struct table_entry *entry)
{
    return first_with(entry->next, entry->key);
}

void table_remove(struct handle_table *table, const struct table_entry *entry)
{
    *entry->link = entry->next;
    if (entry->next != NULL)
        entry->next->link = entry->link;
    table->count--;
}

void *table_take(struct handle_table *table, uint64_t key)
{
    struct table_entry *entry = table_find(table, key);

    if (entry != NULL)
        table_remove(table, entry);
    return entry;
}

struct table_entry *table_take_all(struct handle_table *table)
{
    struct table_entry *all = table->only_bucket;

    for (size_t i = 0; table->buckets != NULL && i <= table->mask; i++) {
        for (struct table_entry *entry = table->buckets[i], *next; entry != NULL; entry = next) {
            next = entry->next;
            entry->next = all;
            all = entry;
        }
    }
    memory_free(table->buckets);
    *table = (struct handle_table){0};
    return all;
}
