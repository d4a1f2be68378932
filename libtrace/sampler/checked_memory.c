#include "libtrace/sampler/checked_memory.h"

#include "common/base/sys.h"

static bool is_readable_page(struct checked_memory *memory, uintptr_t page)
{
    uintptr_t *known = &memory->pages[page % CHECKED_PAGES];

    if (page == 0)
        return false;
    if (*known != page && !sys_is_readable(page << CHECKED_PAGE_BITS))
        return false;
    *known = page;
    return true;
}

bool checked_is_readable(struct checked_memory *memory, uintptr_t address, size_t size)
{
    if (address + size <= address)
        return size == 0;
    for (uintptr_t page = address >> CHECKED_PAGE_BITS;
         page <= (address + size - 1) >> CHECKED_PAGE_BITS; page++)
        if (!is_readable_page(memory, page))
            return false;
    return true;
}

bool checked_equals(struct checked_memory *memory, uintptr_t address, const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (!checked_has_number(memory, address + i, 1) || ((const char *)address)[i] != text[i])
            return false;
    return true;
}
