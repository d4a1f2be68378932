#include "libtrace/record/code_layout.h"

#include <link.h>
#include <string.h>

/* .eh_frame_hdr in the one encoding that linkers write. Offsets count from its start. */
struct unwind_index {
    uint8_t version, frames_encoding, count_encoding, entry_encoding;
    int32_t frames;
    uint32_t count;
    struct {
        int32_t function, frame;
    } entries[];
};

static const uint8_t usual_encoding[] = {1, 0x1b, 0x03, 0x3b};

struct segment {
    const uint8_t *address; /* what to look for */
    struct code_range range;
    bool is_code;
    const struct unwind_index *index; /* of its binary, or NULL */
};

static int find_in_binary(struct dl_phdr_info *binary, size_t size, void *data)
{
    struct segment *segment = data;

    (void)size;
    segment->index = NULL;
    for (const ElfW(Phdr) *header = binary->dlpi_phdr;
         header < binary->dlpi_phdr + binary->dlpi_phnum; header++) {
        const uint8_t *start = (const uint8_t *)(binary->dlpi_addr + header->p_vaddr);

        if (header->p_type == PT_GNU_EH_FRAME && header->p_memsz >= sizeof *segment->index)
            segment->index = (const struct unwind_index *)start;
        if (header->p_type == PT_LOAD && (header->p_flags & PF_R) &&
            (uintptr_t)segment->address - (uintptr_t)start < header->p_memsz) {
            segment->range = (struct code_range){start, start + header->p_memsz};
            segment->is_code = header->p_flags & PF_X;
        }
    }
    return segment->range.start != NULL;
}

static bool find_segment(const void *address, struct segment *segment)
{
    *segment = (struct segment){.address = address};
    return dl_iterate_phdr(find_in_binary, segment) != 0;
}

bool code_is_readable(const void *address, size_t size)
{
    struct segment segment;

    return find_segment(address, &segment) && size <= (size_t)(segment.range.end - segment.address);
}

static const uint8_t *entry_start(const struct unwind_index *index, uint32_t entry)
{
    return (const uint8_t *)index + index->entries[entry].function;
}

bool code_function_around(const void *address, struct code_range *function)
{
    struct segment segment;

    if (!find_segment(address, &segment) || !segment.is_code || segment.index == NULL ||
        memcmp(segment.index, usual_encoding, sizeof usual_encoding) != 0)
        return false;
    uint32_t next = 0;

    for (uint32_t limit = segment.index->count; next < limit;) {
        uint32_t middle = next + (limit - next) / 2;

        if (entry_start(segment.index, middle) <= segment.address)
            next = middle + 1;
        else
            limit = middle;
    }
    if (next == 0 || entry_start(segment.index, next - 1) < segment.range.start)
        return false;
    *function = (struct code_range){entry_start(segment.index, next - 1), segment.range.end};
    if (next < segment.index->count && entry_start(segment.index, next) < function->end)
        function->end = entry_start(segment.index, next);
    return true;
}
