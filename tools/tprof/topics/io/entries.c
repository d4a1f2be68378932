#include "tools/tprof/topics/io/entries.h"

#include <stdlib.h>
#include <string.h>

static uint64_t hash_of(const struct io_entry_key *key)
{
    uint64_t words[sizeof *key / sizeof(uint64_t)], hash = 0;

    memcpy(words, key, sizeof words);
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        hash = (hash ^ words[i]) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    return hash;
}

uint32_t io_entry_index(struct io_entry_table *table, const struct io_entry_key *key)
{
    for (uint64_t hash = hash_of(key);; hash++) {
        uint32_t index = map_number(&table->by_hash, hash);

        if (index == table->entries.count)
            *ARRAY_ADD(table->entries) = (struct io_entry){.key = *key};
        if (memcmp(&table->entries.items[index].key, key, sizeof *key) == 0)
            return index;
    }
}

struct io_entry *io_entry_for(struct io_entry_table *table, const struct io_entry_key *key)
{
    uint32_t index = io_entry_index(table, key);

    return &table->entries.items[index];
}

void io_entry_table_free(struct io_entry_table *table)
{
    map_free(&table->by_hash);
    free(table->entries.items);
}

void io_entry_table_move(struct io_entry_table *table, io_entries *all)
{
    map_free(&table->by_hash);
    if (all->items == NULL) {
        *all = table->entries;
        return;
    }
    for (size_t i = 0; i < table->entries.count; i++)
        *ARRAY_ADD(*all) = table->entries.items[i];
    free(table->entries.items);
}
