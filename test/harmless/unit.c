/* Tests the reader of unwind tables under the sanitizers, on this program's own tables. */
#include "test/harmless/fuzz_frames.h"
#include "test/support/random.h"

#include <criterion/criterion.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

struct tables {
    const uint8_t *start;
    size_t size;
};

/* The program is the first object. Its .eh_frame follows the index in the same segment. */
static int find_tables(struct dl_phdr_info *program, size_t unused, void *argument)
{
    struct tables *tables = argument;
    uintptr_t index = 0;

    (void)unused;
    for (int i = 0; i < program->dlpi_phnum; i++)
        if (program->dlpi_phdr[i].p_type == PT_GNU_EH_FRAME)
            index = program->dlpi_phdr[i].p_vaddr;
    for (int i = 0; i < program->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &program->dlpi_phdr[i];

        if (segment->p_type == PT_LOAD && index - segment->p_vaddr < segment->p_memsz)
            tables->size = segment->p_vaddr + segment->p_memsz - index;
    }
    tables->start = (const uint8_t *)(program->dlpi_addr + index);
    return 1;
}

Test(unwind_tables, that_are_damaged_or_cut_are_never_read_past_their_end)
{
    struct tables tables = {0};
    size_t poorer = 0;

    dl_iterate_phdr(find_tables, &tables);

    size_t whole = follow_tables(tables.start, tables.size);

    cr_assert_gt(whole, 32);
    for (uint64_t round = 0, seed = 16; round < 500; round++) {
        size_t size = round % 4 == 0 ? 1 + random_below(&seed, tables.size) : tables.size;
        uint8_t *copy = memcpy(malloc(size), tables.start, size);

        for (uint64_t blows = random_below(&seed, 100); blows > 0; blows--)
            copy[random_below(&seed, size)] = (uint8_t)random_below(&seed, round % 2 ? 256 : 24);
        poorer += follow_tables(copy, size) < whole;
        free(copy);
    }
    cr_assert_gt(poorer, 100);
}
