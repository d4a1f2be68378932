/* Before glibc 2.35, the loader answers only through dl_iterate_phdr. That takes a lock, which an
 * interrupted thread may be taking, and which dlclose holds while it waits for malloc's.
 *
 * So this file follows the list of link maps that the loader keeps for debuggers, without the lock.
 * Another thread may free an entry or unmap its library at any time. Hence the kernel copies all
 * that is read, an entry counts only if it agrees with its library's program headers, and a walk
 * that was disturbed is repeated. */
#include "common/base/find_object.h"

#include "common/base/compiler.h"
#include "common/base/sys.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/uio.h>

#define PAGE_BITS 12
#define HINT_BITS 10
#define HINTED_RANGE_BITS 16
#define SEGMENTS_AT_ONCE 6 /* a wrapper may be on a small stack */
#define MAX_OBJECTS 16384
#define MAX_WALKS 8
#define MAX_LASTING 64

/* The entry that last held an address of each range. It may have been freed since. */
static const struct link_map *hints[1 << HINT_BITS];
/* Pages outside all objects, as of generated code. Each is mixed with the list's last entry, which
 * changes when a library is loaded. */
static uint64_t misses[1 << HINT_BITS];
static const struct link_map *last_map;

/* The segments that were found in libraries that are never unloaded. These need no system call. */
static struct lasting_segment {
    uintptr_t start, size; /* `size` is stored last */
    struct found_object object;
} lasting[MAX_LASTING];
static size_t lasting_count;

struct search {
    uintptr_t address;
    struct found_object *found;
    long thread;
    uintptr_t segment_start, segment_size; /* of the segment that was found */
};

/* Fails, rather than faults, if the memory is gone. Where a sandbox or an emulator lacks the system
 * call, the memory is tested just before it is read. `size` is from 8 bytes to a page. */
static bool copy(const struct search *search, void *to, uintptr_t from, size_t size)
{
    struct iovec local = {to, size}, remote = {(void *)from, size};
    int saved = errno;
    long copied = syscall(SYS_process_vm_readv, search->thread, &local, 1L, &remote, 1L, 0L);
    int error = copied < 0 ? errno : 0;

    errno = saved;
    if (error != ENOSYS && error != EPERM)
        return copied == (long)size;
    if (from == 0 || !sys_is_readable(from) || !sys_is_readable(from + size - sizeof(uint64_t)))
        return false;
    memcpy(to, (const void *)from, size);
    return true;
}

static bool copy_map(const struct search *search, struct link_map *to, const struct link_map *map)
{
    return copy(search, to, (uintptr_t)map, sizeof *to);
}

struct layout {
    uintptr_t bias, dynamic, unwind_index;
    uintptr_t start, size; /* of the segment that holds the address, or 0 */
};

static void add_segments(struct layout *layout, const ElfW(Phdr) * segments, size_t count,
                         uintptr_t address)
{
    for (const ElfW(Phdr) *segment = segments; segment < segments + count; segment++) {
        uintptr_t start = layout->bias + segment->p_vaddr;

        if (segment->p_type == PT_LOAD && address - start < segment->p_memsz) {
            layout->start = start;
            layout->size = segment->p_memsz;
        } else if (segment->p_type == PT_DYNAMIC) {
            layout->dynamic = start;
        } else if (segment->p_type == PT_GNU_EH_FRAME) {
            layout->unwind_index = start;
        }
    }
}

static bool is_in_program(const struct search *search)
{
    struct layout layout = {.bias = _r_debug.r_map->l_addr};

    add_segments(&layout, (const void *)getauxval(AT_PHDR), getauxval(AT_PHNUM), search->address);
    *search->found = (struct found_object){_r_debug.r_map, NULL, layout.unwind_index};
    return layout.size > 0;
}

/* Returns false unless the ELF header of the library with this entry is at `start`. */
static bool read_layout(const struct search *search, const struct link_map *entry, uintptr_t start,
                        struct layout *layout)
{
    ElfW(Phdr) segments[SEGMENTS_AT_ONCE];
    ElfW(Ehdr) header;

    *layout = (struct layout){.bias = entry->l_addr};
    if (!copy(search, &header, start, sizeof header) ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
        return false;
    for (size_t done = 0, count; done < header.e_phnum; done += count) {
        count = header.e_phnum - done < SEGMENTS_AT_ONCE ? header.e_phnum - done : SEGMENTS_AT_ONCE;
        if (!copy(search, segments, start + header.e_phoff + done * sizeof *segments,
                  count * sizeof *segments))
            return false;
        add_segments(layout, segments, count, search->address);
    }
    return layout->dynamic == (uintptr_t)entry->l_ld;
}

/* A library that was linked for an address other than 0 does not start at its bias. But linkers put
 * a hash table or the symbols into its first page, and the loader has relocated their addresses. */
static uintptr_t page_of_first_table(const struct search *search, const struct link_map *entry)
{
    uintptr_t first = UINTPTR_MAX;
    ElfW(Dyn) item;

    for (const ElfW(Dyn) *at = entry->l_ld;
         copy(search, &item, (uintptr_t)at, sizeof item) && item.d_tag != DT_NULL; at++)
        if ((item.d_tag == DT_HASH || item.d_tag == DT_GNU_HASH || item.d_tag == DT_SYMTAB) &&
            item.d_un.d_ptr < first)
            first = item.d_un.d_ptr;
    return first >> PAGE_BITS << PAGE_BITS;
}

/* `entry` is a copy of `*map`. `*floor` is the start of the nearest library that was found to lie
 * below the address: none that lies lower still can hold it. */
static bool is_in_library(struct search *search, const struct link_map *map,
                          const struct link_map *entry, uintptr_t *floor)
{
    uintptr_t start = entry->l_addr;
    struct layout layout;

    if ((uintptr_t)entry->l_ld < *floor ||
        (start > search->address && start <= (uintptr_t)entry->l_ld))
        return false;
    if (!read_layout(search, entry, start, &layout) &&
        !read_layout(search, entry, start = page_of_first_table(search, entry), &layout))
        return false;
    if (start <= search->address)
        *floor = start;
    *search->found = (struct found_object){map, (const void *)start, layout.unwind_index};
    search->segment_start = layout.start;
    search->segment_size = layout.size;
    return layout.size > 0;
}

/* `map` may have been freed, or be one that the loader is still filling in. */
static bool is_in_linked_library(struct search *search, const struct link_map *map)
{
    struct link_map entry, previous;

    return map != NULL && copy_map(search, &entry, map) &&
           copy_map(search, &previous, entry.l_prev) && previous.l_next == map &&
           is_in_library(search, map, &entry, &(uintptr_t){0});
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
    return ((hash << 29 | hash >> 35) ^ word) * UINT64_C(0x9e3779b97f4a7c15);
}

static size_t slot_of(uint64_t number)
{
    return mix(0, number) >> (64 - HINT_BITS);
}

static uint64_t mix_entry(uint64_t hash, const struct link_map *entry)
{
    uint64_t places =
        mix(mix(mix(hash, entry->l_addr), (uintptr_t)entry->l_ld), (uintptr_t)entry->l_name);

    return mix(mix(places, (uintptr_t)entry->l_prev), (uintptr_t)entry->l_next);
}

enum walk_result {
    WALK_FOUND,
    WALK_MISSED,
    WALK_DISTURBED
};

/* After a miss, `entry` is a copy of the list's last entry, and `seen` a hash of all. The walk goes
 * on past an entry that does not point back, since the thread that is unlinking one may be the
 * interrupted one. */
static enum walk_result walk(struct search *search, struct link_map *entry, uint64_t *seen)
{
    const struct link_map *previous = _r_debug.r_map;
    bool is_disturbed = !copy_map(search, entry, previous);
    uintptr_t floor = 0;

    for (int count = 0; entry->l_next != NULL; count++) {
        const struct link_map *map = entry->l_next;

        if (count == MAX_OBJECTS || !copy_map(search, entry, map))
            return WALK_DISTURBED;
        if (is_in_library(search, map, entry, &floor))
            return is_in_linked_library(search, map) ? WALK_FOUND : WALK_DISTURBED;
        *seen = mix_entry(*seen, entry);
        is_disturbed |= entry->l_prev != previous;
        previous = map;
    }
    __atomic_store_n(&last_map, previous, __ATOMIC_RELAXED);
    return is_disturbed ? WALK_DISTURBED : WALK_MISSED;
}

/* Two neighbouring entries may be freed and reused for the list's end while a walk is between them,
 * which it cannot notice. So a miss is believed only once two walks have seen the same list. */
static bool is_in_listed_library(struct search *search)
{
    uintptr_t page = search->address >> PAGE_BITS;
    uint64_t *miss = &misses[slot_of(page)];
    struct link_map last = {0};

    if (copy_map(search, &last, __atomic_load_n(&last_map, __ATOMIC_RELAXED)) &&
        __atomic_load_n(miss, __ATOMIC_RELAXED) == mix_entry(page, &last))
        return false;

    uint64_t seen_before = 0;

    for (int walks = 0; walks < MAX_WALKS; walks++) {
        uint64_t seen = 1;
        enum walk_result result = walk(search, &last, &seen);

        if (result == WALK_FOUND)
            return true;
        if (result == WALK_MISSED && seen == seen_before) {
            __atomic_store_n(miss, mix_entry(page, &last), __ATOMIC_RELAXED);
            break;
        }
        seen_before = seen;
    }
    return false;
}

static bool is_in_lasting_library(const struct search *search)
{
    for (size_t i = 0; i < MAX_LASTING && i < LOAD(lasting_count); i++) {
        uintptr_t size = LOAD(lasting[i].size);

        if (size > 0 && search->address - lasting[i].start < size) {
            *search->found = lasting[i].object;
            return true;
        }
    }
    return false;
}

/* The entries up to the loader's own were made when the program started, and are never freed. */
static bool is_lasting(const struct link_map *wanted)
{
    uintptr_t loader = getauxval(AT_BASE); /* 0 if it was called by name */

    for (const struct link_map *map = _r_debug.r_map; map != NULL && loader != 0; map = map->l_next)
        if (map == wanted || map->l_addr == loader)
            return map == wanted;
    return false;
}

static void remember_if_lasting(const struct search *search)
{
    size_t slot = is_lasting(search->found->map)
                      ? __atomic_fetch_add(&lasting_count, 1, __ATOMIC_RELAXED)
                      : MAX_LASTING;

    if (slot < MAX_LASTING) {
        lasting[slot].start = search->segment_start;
        lasting[slot].object = *search->found;
        STORE(lasting[slot].size, search->segment_size);
    }
}

bool find_object_in_link_maps(uintptr_t address, struct found_object *found)
{
    const struct link_map **hint = &hints[slot_of(address >> HINTED_RANGE_BITS)];
    struct search search = {.address = address, .found = found};

    if (is_in_program(&search) || is_in_lasting_library(&search))
        return true;
    /* The process's own id would not do once its first thread has ended. */
    search.thread = SYS(gettid, 0);
    if (!is_in_linked_library(&search, __atomic_load_n(hint, __ATOMIC_RELAXED)) &&
        !is_in_listed_library(&search))
        return false;
    __atomic_store_n(hint, found->map, __ATOMIC_RELAXED);
    remember_if_lasting(&search);
    return true;
}

bool find_object(uintptr_t address, struct found_object *found)
{
#ifdef DLFO_EH_SEGMENT_TYPE
    struct dl_find_object object;

    if (_dl_find_object((void *)address, &object) != 0)
        return false;
    *found = (struct found_object){object.dlfo_link_map, object.dlfo_map_start,
                                   (uintptr_t)object.dlfo_eh_frame};
    return true;
#else
    return find_object_in_link_maps(address, found);
#endif
}
