#include "io/paths.h"

#include "common/format/core.h"
#include "io/wrapper.h"

#include <limits.h>

#define FIRST_SLOTS 256
/* The table stops growing at 16 MiB. A new path may then take the slot of an older one. */
#define MAX_SLOTS (1 << 20)
#define MAX_PROBES 32

/* The table keeps a path's hash and not its text. It has no lock, so threads that race may lose an
 * entry. That path is then defined again, and the converter joins the two ids. */
struct path_slot {
    /* `check` is the hash xor `stored`, so a slot that two threads wrote at once matches no path.
     */
    _Atomic uint64_t check;
    _Atomic uint64_t stored; /* the id plus one; 0 in a free slot */
};

struct path_table {
    size_t size; /* a power of two */
    _Atomic size_t added;
    struct path_slot slots[];
};

/* A table that was outgrown is not freed, since another thread may still read it. */
static struct path_table *_Atomic table;
static _Atomic uint32_t defined;

/* This calls no function of the C library, as scratch.h requires. */
static bool is_in_folder(const char *path, const char *folder)
{
    while (*folder != '\0' && *path == *folder)
        path++, folder++;
    return *folder == '\0' && (*path == '/' || *path == '\0');
}

bool is_kernel_path(const char *path)
{
    return is_in_folder(path, "/proc") || is_in_folder(path, "/sys") || is_in_folder(path, "/dev");
}

static uint64_t mix(uint64_t hash)
{
    hash = (hash ^ hash >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    hash = (hash ^ hash >> 27) * UINT64_C(0x94d049bb133111eb);
    return hash ^ hash >> 31;
}

/* Stops at PATH_MAX, because the kernel has checked no more of the text than that. */
static uint64_t hash_of(uint32_t folder, const char *path, size_t *length)
{
    uint64_t hash = mix((uint64_t)folder + 1), word = 0;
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

static uint32_t find(const struct path_table *in, uint64_t hash)
{
    for (size_t probe = 0; in != NULL && probe < MAX_PROBES; probe++) {
        const struct path_slot *slot = &in->slots[(hash + probe) & (in->size - 1)];
        uint64_t stored = slot->stored;

        if (stored == 0)
            break;
        if ((slot->check ^ stored) == hash)
            return (uint32_t)(stored - 1);
    }
    return IO_NO_PATH;
}

static void store(struct path_table *into, uint64_t hash, uint64_t stored)
{
    size_t mask = into->size - 1, probe = 0;
    struct path_slot *slot;

    while (probe < MAX_PROBES && into->slots[(hash + probe) & mask].stored != 0)
        probe++;
    slot = &into->slots[(hash + probe % MAX_PROBES) & mask];
    STORE_RELAXED(slot->check, hash ^ stored);
    atomic_store_explicit(&slot->stored, stored, memory_order_release);
}

/* Replaces `old`, which may be NULL, by a larger table with the same entries. */
static void grow(struct path_table *old)
{
    size_t size = old != NULL ? 4 * old->size : FIRST_SLOTS;
    struct path_table *grown = tprof_alloc(sizeof *grown + size * sizeof *grown->slots);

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

static void remember(uint64_t hash, uint32_t id)
{
    struct path_table *current;

    if (table == NULL)
        grow(NULL);
    current = table;
    if (current == NULL)
        return;
    store(current, hash, (uint64_t)id + 1);
    if (++current->added == current->size / 2 && current->size < MAX_SLOTS)
        grow(current);
}

uint32_t path_id(uint32_t folder, const char *path)
{
    size_t length;
    uint64_t hash = hash_of(folder, path, &length);
    struct io_path definition = {find(table, hash), folder};

    if (definition.id != IO_NO_PATH || length == PATH_MAX)
        return definition.id;
    if (defined >= SPOOL_MAX_ID) {
        tprof_note("The program named too many paths. The later ones appear in no table of files.");
        return IO_NO_PATH;
    }
    definition.id = defined++;
    tprof_define(IO_DEFINE_PATH, &definition, sizeof definition, path, length + 1);
    remember(hash, definition.id);
    return definition.id;
}

void paths_forget(void)
{
    table = NULL;
}
