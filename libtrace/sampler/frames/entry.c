#include "libtrace/sampler/frames/entry.h"

/* The start of .eh_frame_hdr as linkers write it: version 1, and then the encodings for a pointer
 * to .eh_frame, a count, and sorted pairs of a function and its entry. Each takes 4 bytes. */
#define USUAL_INDEX 0x3b031b01
#define MAX_AUGMENTATION 8

/* The lower half of a pointer's encoding is its format, and the upper half its origin. */
#define FORMAT_BITS 0x0f
#define IS_SIGNED 0x08
#define FROM_ITS_PLACE 0x10

/* How the entries that refer to a common entry are written. */
struct layout {
    uint8_t encoding;
    bool has_data;
};

static uint64_t read_encoded(struct reader *reader, unsigned encoding)
{
    static const uint8_t sizes[8] = {8, 0, 2, 4, 8};
    uint64_t origin = (encoding & ~FORMAT_BITS) == FROM_ITS_PLACE ? reader->at : 0;
    size_t size = sizes[encoding & 7];

    if (size == 0)
        return origin + read_leb(reader, encoding & IS_SIGNED);
    return origin + (encoding & IS_SIGNED ? read_signed : read_unsigned)(reader, size);
}

/* Returns the last entry that starts at or before `address`, or 0. */
static uintptr_t search_index(struct memory *memory, uintptr_t tables, uintptr_t address)
{
    struct reader index = reader_at(memory, tables);
    uintptr_t found = 0;

    if (read_unsigned(&index, 4) != USUAL_INDEX)
        return 0;
    read_block(&index, 4);
    for (uint64_t low = 0, high = read_unsigned(&index, 4); low < high;) {
        uint64_t middle = (low + high) / 2;
        struct reader pair = reader_at(memory, index.at + 8 * middle);
        uintptr_t start = tables + read_signed(&pair, 4), entry = tables + read_signed(&pair, 4);

        if (pair.has_failed)
            return 0;
        if (start <= address) {
            found = entry;
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return found;
}

static struct reader open_entry(struct memory *memory, uintptr_t address)
{
    struct reader reader = reader_at(memory, address);

    return read_block(&reader, read_unsigned(&reader, 4));
}

/* Each letter after the z announces a part of `data`. */
static void read_augmentation(const char *letters, struct reader data, struct frame_entry *entry,
                              struct layout *layout)
{
    for (; *letters != '\0'; letters++) {
        if (*letters == 'R')
            layout->encoding = (uint8_t)read_unsigned(&data, 1);
        else if (*letters == 'P')
            read_encoded(&data, (unsigned)read_unsigned(&data, 1));
        else if (*letters == 'L')
            read_unsigned(&data, 1);
        else if (*letters == 'S')
            entry->is_signal_frame = true;
    }
}

static bool read_common_entry(struct reader reader, struct frame_entry *entry,
                              struct layout *layout)
{
    char letters[MAX_AUGMENTATION];
    uint64_t id = read_unsigned(&reader, 4), version = read_unsigned(&reader, 1);

    for (size_t i = 0; (letters[i] = (char)read_unsigned(&reader, 1)) != '\0';)
        if (++i == MAX_AUGMENTATION)
            return false;
    entry->code_unit = read_leb(&reader, false);
    entry->data_unit = read_leb(&reader, true);
    entry->return_register = version == 1 ? read_unsigned(&reader, 1) : read_leb(&reader, false);
    entry->is_signal_frame = false;
    layout->has_data = letters[0] == 'z';
    if (layout->has_data)
        read_augmentation(letters + 1, read_block(&reader, read_leb(&reader, false)), entry,
                          layout);
    entry->common_instructions = reader;
    return !reader.has_failed && id == 0 && (version == 1 || version == 3) &&
           (layout->has_data || letters[0] == '\0') &&
           (layout->encoding & ~(FORMAT_BITS | FROM_ITS_PLACE)) == 0;
}

bool frame_entry_find(struct memory *memory, uintptr_t tables, uintptr_t address,
                      struct frame_entry *entry)
{
    struct reader reader = open_entry(memory, search_index(memory, tables, address));
    uintptr_t common = reader.at;
    struct layout layout = {0};

    common -= read_unsigned(&reader, 4);
    if (reader.has_failed || !read_common_entry(open_entry(memory, common), entry, &layout))
        return false;
    entry->start = read_encoded(&reader, layout.encoding);
    entry->end = entry->start + read_encoded(&reader, layout.encoding & FORMAT_BITS);
    if (layout.has_data)
        read_block(&reader, read_leb(&reader, false));
    entry->instructions = reader;
    return !reader.has_failed && address >= entry->start && address < entry->end;
}
