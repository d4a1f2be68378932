/* Finds a function's entry in the unwind tables, for the private copy of the compiler's unwinder.
 *
 * This replaces libgcc's own search, which calls dl_iterate_phdr before GCC 12 or glibc 2.35. That
 * could hang a wrapper in a signal handler, or in the child of a thread that forked while another
 * was in the loader. */
#include "common/base/find_object.h"

#include <stddef.h>

/* The .eh_frame_hdr of the Linux Standard Base, in the encodings that all linkers write. The rows
 * are sorted, and count from the start of the index. */
struct unwind_index {
    uint8_t version, frames_encoding, count_encoding, row_encoding;
    int32_t frames;
    uint32_t count;
    struct index_row {
        int32_t function, entry;
    } rows[];
};

#define ENCODING_UNSIGNED_4 0x03
#define ENCODING_SIGNED_4_FROM_INDEX 0x3b

/* The start of a frame description entry. The large code model has the wide form. */
struct __attribute__((packed)) description {
    uint32_t length, common_entry;
    union __attribute__((packed)) {
        struct __attribute__((packed)) {
            int32_t start, size;
        } narrow;
        struct __attribute__((packed)) {
            int64_t start, size;
        } wide;
    };
};

struct dwarf_eh_bases {
    void *text, *data, *function;
};

/* Returns the row of the last function that starts at or before `offset`, or NULL. */
static const struct index_row *row_before(const struct unwind_index *index, intptr_t offset)
{
    size_t low = 0, high = index->count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (index->rows[middle].function <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? &index->rows[low - 1] : NULL;
}

/* The entry's start counts from its own place or from 0, and so tells which form the entry has. */
static uintptr_t function_size(const struct description *entry, uintptr_t function)
{
    uintptr_t place = (uintptr_t)entry + offsetof(struct description, wide);
    uintptr_t start = (uintptr_t)entry->wide.start;

    return (uintptr_t)(start == function || place + start == function ? entry->wide.size
                                                                      : entry->narrow.size);
}

const void *_Unwind_Find_FDE(void *address, struct dwarf_eh_bases *bases)
{
    struct found_object object;

    if (!find_object((uintptr_t)address, &object) || object.unwind_index == 0)
        return NULL;

    const struct unwind_index *index = (const void *)object.unwind_index;

    if (index->version != 1 || index->count_encoding != ENCODING_UNSIGNED_4 ||
        index->row_encoding != ENCODING_SIGNED_4_FROM_INDEX)
        return NULL;

    const struct index_row *row = row_before(index, (char *)address - (const char *)index);

    if (row == NULL)
        return NULL;

    const struct description *entry = (const void *)((const char *)index + row->entry);
    uintptr_t function = object.unwind_index + row->function;

    *bases = (struct dwarf_eh_bases){.function = (void *)function};
    return (uintptr_t)address - function < function_size(entry, function) ? entry : NULL;
}
