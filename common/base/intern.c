#include "common/base/intern.h"

#include <stdlib.h>
#include <string.h>
#include <uthash.h>

struct intern_entry {
    size_t size;
    uint32_t next; /* the next entry with the same hash, or MAP_ABSENT */
    uint64_t key[];
};

static unsigned hash_of(const void *key, size_t size)
{
    unsigned hash;

    HASH_VALUE(key, size, hash);
    return hash;
}

/* Returns the number of `key`, or MAP_ABSENT. */
static uint32_t find(const struct intern *table, unsigned hash, const void *key, size_t size)
{
    uint32_t id = map_get(&table->by_hash, hash);

    for (; id != MAP_ABSENT; id = table->entries.items[id]->next) {
        const struct intern_entry *entry = table->entries.items[id];

        if (entry->size == size && memcmp(entry->key, key, size) == 0)
            break;
    }
    return id;
}

static uint32_t add(struct intern *table, unsigned hash, const void *key, size_t size)
{
    struct intern_entry *entry = xcalloc(1, sizeof *entry + size + 1);
    uint32_t id = intern_count(table);

    entry->size = size;
    entry->next = map_get(&table->by_hash, hash);
    memcpy(entry->key, key, size);
    if (table->free_numbers.count > 0) {
        id = table->free_numbers.items[--table->free_numbers.count];
        table->entries.items[id] = entry;
    } else {
        *ARRAY_ADD(table->entries) = entry;
    }
    map_set(&table->by_hash, hash, id);
    return id;
}

uint32_t intern(struct intern *table, const void *key, size_t size, bool *is_new)
{
    unsigned hash = hash_of(key, size);
    uint32_t id = find(table, hash, key, size);

    if (is_new != NULL)
        *is_new = id == MAP_ABSENT;
    return id != MAP_ABSENT ? id : add(table, hash, key, size);
}

uint32_t intern_text(struct intern *table, const char *text)
{
    return intern(table, text, strlen(text), NULL);
}

bool intern_find(const struct intern *table, const void *key, size_t size, uint32_t *id)
{
    uint32_t found = find(table, hash_of(key, size), key, size);

    if (found != MAP_ABSENT)
        *id = found;
    return found != MAP_ABSENT;
}

bool intern_remove(struct intern *table, const void *key, size_t size, uint32_t *id)
{
    unsigned hash = hash_of(key, size);
    uint32_t found = find(table, hash, key, size);

    if (found == MAP_ABSENT)
        return false;

    uint32_t first = map_take(&table->by_hash, hash), *link = &first;

    while (*link != found)
        link = &table->entries.items[*link]->next;
    *link = table->entries.items[found]->next;
    if (first != MAP_ABSENT)
        map_set(&table->by_hash, hash, first);
    free(table->entries.items[found]);
    table->entries.items[found] = NULL;
    *id = *ARRAY_ADD(table->free_numbers) = found;
    return true;
}

const void *intern_key(const struct intern *table, uint32_t id)
{
    return table->entries.items[id]->key;
}

size_t intern_size(const struct intern *table, uint32_t id)
{
    return table->entries.items[id]->size;
}

void intern_free(struct intern *table)
{
    for (size_t i = 0; i < table->entries.count; i++)
        free(table->entries.items[i]);
    free(table->entries.items);
    free(table->free_numbers.items);
    map_free(&table->by_hash);
    *table = (struct intern){0};
}
