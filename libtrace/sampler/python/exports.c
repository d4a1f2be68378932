#include "libtrace/sampler/python/exports.h"

#include <link.h>

/* The start of a DT_GNU_HASH table. A Bloom filter, the buckets and the chains follow. */
struct hash_header {
    uint32_t buckets, first_symbol, filter_words, filter_shift;
};

/* The loader adds the bias to these entries only where it may write to them. */
static uintptr_t table_at(const struct exports *exports, uintptr_t entry)
{
    uintptr_t value = checked_word(exports->memory, entry + offsetof(ElfW(Dyn), d_un));

    return value < exports->bias ? exports->bias + value : value;
}

struct exports exports_of(struct checked_memory *memory, uintptr_t map)
{
    struct exports exports = {
        .memory = memory, .bias = checked_word(memory, map + offsetof(struct link_map, l_addr))};
    uintptr_t entry = checked_word(memory, map + offsetof(struct link_map, l_ld));

    for (uintptr_t tag; (tag = checked_word(memory, entry)) != DT_NULL; entry += sizeof(ElfW(Dyn)))
        if (tag == DT_GNU_HASH)
            exports.hash_table = table_at(&exports, entry);
        else if (tag == DT_SYMTAB)
            exports.symbols = table_at(&exports, entry);
        else if (tag == DT_STRTAB)
            exports.names = table_at(&exports, entry);
    return exports;
}

static struct exported symbol_if_named(const struct exports *exports, uint32_t index,
                                       const char *name, size_t length)
{
    const ElfW(Sym) *symbol = (const ElfW(Sym) *)exports->symbols + index;

    if (!checked_is_readable(exports->memory, (uintptr_t)symbol, sizeof *symbol) ||
        symbol->st_shndx == SHN_UNDEF ||
        !checked_equals(exports->memory, exports->names + symbol->st_name, name, length + 1))
        return (struct exported){0};
    return (struct exported){exports->bias + symbol->st_value, symbol->st_size};
}

struct exported exports_find(const struct exports *exports, const char *name)
{
    const struct hash_header *header = (const struct hash_header *)exports->hash_table;
    struct checked_memory *memory = exports->memory;
    struct exported found = {0};
    uint32_t hash = 5381;
    size_t length = 0;

    if (!checked_is_readable(memory, exports->hash_table, sizeof *header) || header->buckets == 0)
        return found;
    for (; name[length] != '\0'; length++)
        hash = hash * 33 + (unsigned char)name[length];

    uintptr_t buckets = (uintptr_t)(header + 1) + header->filter_words * sizeof(ElfW(Addr));
    uintptr_t chains = buckets + header->buckets * sizeof hash - header->first_symbol * sizeof hash;
    uint32_t index = checked_u32(memory, buckets + hash % header->buckets * sizeof hash);

    /* A chain has the hashes of its symbols, and the last one is odd. */
    for (; index != 0 && found.address == 0; index++) {
        uint32_t link = checked_u32(memory, chains + index * sizeof hash);

        if ((link | 1) == (hash | 1))
            found = symbol_if_named(exports, index, name, length);
        if (link == 0 || link % 2 == 1)
            break;
    }
    return found;
}
