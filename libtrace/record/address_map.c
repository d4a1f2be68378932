#include "libtrace/record/address_map.h"

#include "libtrace/record/recorder.h"

#define FIRST_CAPACITY 256

const union empty_table empty_table;

static void insert(struct table *table, struct table_entry wanted)
{
    size_t slot = table_hash(wanted.address, wanted.tag);
    struct table_entry *entry;

    do
        entry = &table->entries[slot++ & table->mask];
    while (entry->address != 0 && (entry->address != wanted.address || entry->tag != wanted.tag));
    STORE(entry->value, wanted.value);
    if (entry->address == 0) {
        entry->tag = wanted.tag;
        STORE(entry->address, wanted.address);
        table->used++;
    }
}

bool table_put(struct table **place, const void *address, uint32_t tag, uint32_t value)
{
    struct table *table = *place;

    /* A third full at most, so that nearly every look-up ends at its first slot. */
    if (table->used >= table->mask / 3) {
        size_t capacity = table == EMPTY_TABLE ? FIRST_CAPACITY : 2 * (table->mask + 1);
        struct table *grown = tprof_alloc(sizeof *grown + capacity * sizeof *grown->entries);

        if (grown == NULL)
            return false;
        grown->mask = capacity - 1;
        for (size_t i = 0; i <= table->mask; i++)
            if (table->entries[i].value != 0)
                insert(grown, table->entries[i]);
        table = grown;
        STORE(*place, grown);
    }
    insert(table, (struct table_entry){(uintptr_t)address, tag, value});
    return true;
}

void table_forget(struct table *table, uintptr_t start, uintptr_t end)
{
    for (size_t i = 0; i <= table->mask; i++)
        if (table->entries[i].address >= start && table->entries[i].address < end)
            STORE(table->entries[i].value, 0);
}
