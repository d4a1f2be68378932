#include "libtrace/sampler/python/checked_memory.h"

#include "common/base/sys.h"

#define PAGE_BITS 12

/* The kernel reads the signal set of this invalid call first, so it answers EINVAL only if the
 * address is readable. */
static bool is_readable_page(struct checked_memory *memory, uintptr_t page)
{
    uintptr_t *known = &memory->pages[page % CHECKED_PAGES];

    if (page == 0)
        return false;
    if (*known != page &&
        SYS(rt_sigprocmask, -1, page << PAGE_BITS, NULL, sizeof(uint64_t)) != -EINVAL)
        return false;
    *known = page;
    return true;
}

bool checked_is_readable(struct checked_memory *memory, uintptr_t address, size_t size)
{
    if (address + size <= address)
        return size == 0;
    for (uintptr_t page = address >> PAGE_BITS; page <= (address + size - 1) >> PAGE_BITS; page++)
        if (!is_readable_page(memory, page))
            return false;
    return true;
}

static bool has_number(struct checked_memory *memory, uintptr_t address, size_t size)
{
    return address % size == 0 && is_readable_page(memory, address >> PAGE_BITS);
}

uintptr_t checked_word(struct checked_memory *memory, uintptr_t address)
{
    return has_number(memory, address, sizeof(uintptr_t)) ? *(const uintptr_t *)address : 0;
}

uint32_t checked_u32(struct checked_memory *memory, uintptr_t address)
{
    return has_number(memory, address, sizeof(uint32_t)) ? *(const uint32_t *)address : 0;
}

uint8_t checked_byte(struct checked_memory *memory, uintptr_t address)
{
    return has_number(memory, address, 1) ? *(const uint8_t *)address : 0;
}

bool checked_equals(struct checked_memory *memory, uintptr_t address, const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (!has_number(memory, address + i, 1) || ((const char *)address)[i] != text[i])
            return false;
    return true;
}
