#include "libtrace/record/id_table.h"

#include "libtrace/adapter.h"

#include <limits.h>
#include <stdatomic.h>

#define FIRST_SLOTS 256
/* The table stops growing at 16 MiB. A new entry may then take the slot of an older one. */
#define MAX_SLOTS (1 << 20)
#define MAX_PROBES 32

struct id_slot {
    /* `check` is the hash xor `stored`, so a slot that two threads wrote at once matches nothing.
     */
    _Atomic uint64_t check;
    _Atomic uint64_t stored; /* the id plus one; 0 in a free slot */
};

struct id_table {
    size_t size; /* a power of two */
    _Atomic size_t added;
    struct id_slot slots[];
};

/* A table that was outgrown is not freed, since another thread may still read it. */
static struct id_table *_Atomic table;

static uint64_t mix(uint64_t hash)
{
    hash = (hash ^ hash >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    hash = (hash ^ hash >> 27) * UINT64_C(0x94d049bb133111eb);
    return hash ^ hash >> 31;
}

uint64_t id_table_key(uint64_t number, const char *path, size_t *length)
{
    uint64_t hash = mix(number + 1), word = 0;
    size_t at = 0;

    for (; at < PATH_MAX && path[at] != '\0'; at++) {
        word = word << 8 | (unsigned char)path[at];
        if (at % 8 == 7) {
            hash = mix(hash ^ word);
            word = 0;
        }
    }
    *length = at;
    return mix(hash ^ word);
}

uint32_t id_table_find(uint64_t hash)
{
    const struct id_table *in = table;

    for (size_t probe = 0; in != NULL && probe < MAX_PROBES; probe++) {
        const struct id_slot *slot = &in->slots[(hash + probe) & (in->size - 1)];
        uint64_t stored = slot->stored;

        if (stored == 0)
            break;
        if ((slot->check ^ stored) == hash)
            return (uint32_t)(stored - 1);
    }
    return ID_ABSENT;
}

static void store(struct id_table *into, uint64_t hash, uint64_t stored)
{
    size_t mask = into->size - 1, probe = 0;
    struct id_slot *slot;

    while (probe < MAX_PROBES && into->slots[(hash + probe) & mask].stored != 0)
        probe++;
    slot = &into->slots[(hash + probe % MAX_PROBES) & mask];
    atomic_store_explicit(&slot->check, hash ^ stored, memory_order_relaxed);
    atomic_store_explicit(&slot->stored, stored, memory_order_release);
}

/* Replaces `old`, which may be NULL, by a larger table with the same entries. */
static void grow(struct id_table *old)
{
    size_t size = old != NULL ? 4 * old->size : FIRST_SLOTS;
    struct id_table *grown = tprof_alloc(sizeof *grown + size * sizeof *grown->slots);

    if (grown == NULL)
        return;
    grown->size = size;
    for (size_t i = 0; old != NULL && i < old->size; i++) {
        uint64_t stored = old->slots[i].stored;

        if (stored != 0)
            store(grown, old->slots[i].check ^ stored, stored);
    }
    grown->added = old != NULL ? old->size / 2 : 0;
    atomic_compare_exchange_strong(&table, &old, grown);
}

void id_table_add(uint64_t hash, uint32_t id)
{
    struct id_table *current;

    if (table == NULL)
        grow(NULL);
    current = table;
    if (current == NULL)
        return;
    store(current, hash, (uint64_t)id + 1);
    if (++current->added == current->size / 2 && current->size < MAX_SLOTS)
        grow(current);
}

void id_table_forget(void)
{
    table = NULL;
}
