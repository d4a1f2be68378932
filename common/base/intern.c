#include "common/base/intern.h"

#include <stdlib.h>
#include <string.h>

#define uthash_malloc(size) xcalloc(1, size)
#include <uthash.h>

struct intern_entry {
    UT_hash_handle hh;
    uint32_t id;
    uint64_t key[];
};

bool intern_find(const struct intern *table, const void *key, size_t size, uint32_t *id)
{
    struct intern_entry *entry;

    HASH_FIND(hh, table->index, key, size, entry);
    if (entry != NULL)
        *id = entry->id;
    return entry != NULL;
}

uint32_t intern(struct intern *table, const void *key, size_t size, bool *is_new)
{
    uint32_t id = intern_count(table);
    bool known = intern_find(table, key, size, &id);

    if (is_new != NULL)
        *is_new = !known;
    if (!known) {
        struct intern_entry *entry = xcalloc(1, sizeof *entry + size + 1);

        entry->id = id;
        memcpy(entry->key, key, size);
        HASH_ADD_KEYPTR(hh, table->index, entry->key, size, entry);
        *ARRAY_ADD(table->entries) = entry;
    }
    return id;
}

uint32_t intern_text(struct intern *table, const char *text)
{
    return intern(table, text, strlen(text), NULL);
}

const void *intern_key(const struct intern *table, uint32_t id)
{
    return table->entries.items[id]->key;
}

size_t intern_size(const struct intern *table, uint32_t id)
{
    return table->entries.items[id]->hh.keylen;
}

void intern_free(struct intern *table)
{
    HASH_CLEAR(hh, table->index);
    for (size_t i = 0; i < table->entries.count; i++)
        free(table->entries.items[i]);
    free(table->entries.items);
    *table = (struct intern){0};
}
