#include "common/symbols/stripped.h"

#include "common/base/sort.h"

#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The form of .eh_frame_hdr that linkers write: a head that starts with these bytes, then a sorted
 * table of entries. Their offsets count from the start of the head. */
static const uint8_t USUAL_ENCODINGS[4] = {1, 0x1b, 0x03, 0x3b};
#define HEAD_SIZE 12

struct index_entry {
    int32_t start, description;
};

/* The first fields of a frame description (FDE) in .eh_frame. `start` is relative to that field's
 * own address. */
struct frame_description {
    uint32_t size, common;
    int32_t start;
    uint32_t length;
};

/* .eh_frame_hdr and .eh_frame lie in one segment, so an offset between their addresses is also the
 * offset between their places in the file. */
static void read_index(extent_array *functions, const char *image, size_t size,
                       const GElf_Phdr *index)
{
    if (index->p_offset > size || index->p_filesz > size - index->p_offset ||
        index->p_filesz < HEAD_SIZE ||
        memcmp(image + index->p_offset, USUAL_ENCODINGS, sizeof USUAL_ENCODINGS) != 0)
        return;
    for (size_t at = HEAD_SIZE; at + sizeof(struct index_entry) <= index->p_filesz;
         at += sizeof(struct index_entry)) {
        struct frame_description description;
        struct index_entry entry;

        memcpy(&entry, image + index->p_offset + at, sizeof entry);

        uint64_t place = index->p_offset + entry.description, start = index->p_vaddr + entry.start;

        if (place > size - sizeof description)
            continue;
        memcpy(&description, image + place, sizeof description);
        if ((int64_t)entry.description + (int64_t)offsetof(struct frame_description, start) +
                description.start ==
            entry.start)
            *ARRAY_ADD(*functions) = (struct function_extent){start, start + description.length};
    }
}

static void read_functions(extent_array *functions, const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

    if (fd < 0)
        return;
    elf_version(EV_CURRENT);

    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    size_t size = 0;
    const char *image = elf_rawfile(elf, &size);
    GElf_Phdr segment;

    for (int i = 0; image != NULL && gelf_getphdr(elf, i, &segment) != NULL; i++)
        if (segment.p_type == PT_GNU_EH_FRAME)
            read_index(functions, image, size, &segment);
    elf_end(elf);
    close(fd);
}

static int by_extent(const void *key, const void *item)
{
    uint64_t address = *(const uint64_t *)key;
    const struct function_extent *extent = item;

    return (address >= extent->end) - (address < extent->start);
}

struct function_extent stripped_function_at(struct stripped_functions *stripped, const char *path,
                                            uint64_t address)
{
    uint32_t id = intern_text(&stripped->paths, path);

    if (id == stripped->functions.count)
        read_functions(ARRAY_ADD(stripped->functions), path);

    const extent_array *functions = &stripped->functions.items[id];
    const struct function_extent *found =
        functions->count > 0
            ? bsearch(&address, functions->items, functions->count, sizeof *found, by_extent)
            : NULL;

    return found != NULL ? *found : (struct function_extent){address, address};
}

void stripped_functions_free(struct stripped_functions *stripped)
{
    EACH (functions, stripped->functions)
        free(functions->items);
    free(stripped->functions.items);
    intern_free(&stripped->paths);
}
