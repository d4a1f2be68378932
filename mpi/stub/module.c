#include "mpi/stub/module.h"

#include "common/base/compiler.h"
#include "common/base/sys.h"

#include <gnu/lib-names.h>
#include <sys/mman.h>

#define VERSION_IS_HIDDEN 0x8000

/* Reading */

static void read_dynamic_section(struct module *module, const ElfW(Dyn) * entry)
{
    for (; entry != NULL && entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag > 0 && entry->d_tag < DT_NUM)
            module->dynamic[entry->d_tag] = entry->d_un.d_val;
        else if (entry->d_tag == DT_GNU_HASH)
            module->gnu_hash = entry->d_un.d_ptr;
        else if (entry->d_tag == DT_VERSYM)
            module->versions = entry->d_un.d_ptr;
    }
}

/* The loader adds the base to a table's address, except where the dynamic section is read-only. */
static void *table_at(const struct module *module, uintptr_t address)
{
    return (void *)(address < module->base ? module->base + address : address);
}

static ElfW(Sym) * symbols_of(const struct module *module)
{
    return table_at(module, module->dynamic[DT_SYMTAB]);
}

static const char *text_at(const struct module *module, size_t offset)
{
    return (const char *)table_at(module, module->dynamic[DT_STRTAB]) + offset;
}

bool module_has_soname(const struct module *module, const char *soname)
{
    const char *file = module->path;

    for (const char *letter = file; *letter != '\0'; letter++)
        if (*letter == '/')
            file = letter + 1;
    return is_same_text(file, soname) ||
           (module->dynamic[DT_SONAME] != 0 &&
            is_same_text(text_at(module, module->dynamic[DT_SONAME]), soname));
}

static bool is_defined(const struct module *module, uint32_t index, int type)
{
    const ElfW(Sym) *symbol = &symbols_of(module)[index];
    const ElfW(Versym) *versions = table_at(module, module->versions);

    return symbol->st_shndx != SHN_UNDEF && ELF64_ST_TYPE(symbol->st_info) == type &&
           (module->versions == 0 || !(versions[index] & VERSION_IS_HIDDEN));
}

static const char *name_of(const struct module *module, uint32_t index)
{
    return text_at(module, symbols_of(module)[index].st_name);
}

static bool is_match(const struct module *module, uint32_t index, int type, const char *name)
{
    return is_defined(module, index, type) && is_same_text(name_of(module, index), name);
}

/* The table is a header of four words, a Bloom filter, the buckets, and a hash for each symbol. The
 * lowest bit of a hash marks the last symbol of a bucket. */
struct gnu_hash {
    uint32_t bucket_count, first_symbol;
    const uint32_t *buckets, *hashes;
};

static struct gnu_hash gnu_hash_of(const struct module *module)
{
    const uint32_t *header = table_at(module, module->gnu_hash);
    const uint32_t *buckets = (const uint32_t *)((const ElfW(Addr) *)(header + 4) + header[2]);

    return (struct gnu_hash){header[0], header[1], buckets, buckets + header[0]};
}

/* Returns 0 after the last symbol of a bucket. */
static uint32_t next_in_bucket(const struct gnu_hash *table, uint32_t index)
{
    return table->hashes[index - table->first_symbol] & 1 ? 0 : index + 1;
}

static uint32_t find_by_gnu_hash(const struct module *module, int type, const char *name)
{
    struct gnu_hash table = gnu_hash_of(module);
    uint32_t hash = 5381;

    for (const char *letter = name; *letter != '\0'; letter++)
        hash = hash * 33 + (unsigned char)*letter;
    for (uint32_t index = table.bucket_count > 0 ? table.buckets[hash % table.bucket_count] : 0;
         index != 0; index = next_in_bucket(&table, index))
        if (table.hashes[index - table.first_symbol] >> 1 == hash >> 1 &&
            is_match(module, index, type, name))
            return index;
    return 0;
}

/* The old kind of hash table has the number in its second word. */
static uint32_t symbol_count(const struct module *module)
{
    if (module->gnu_hash == 0)
        return module->dynamic[DT_HASH] != 0
                   ? ((const uint32_t *)table_at(module, module->dynamic[DT_HASH]))[1]
                   : 0;

    struct gnu_hash table = gnu_hash_of(module);
    uint32_t last = 0;

    for (uint32_t i = 0; i < table.bucket_count; i++)
        last = table.buckets[i] > last ? table.buckets[i] : last;
    while (last != 0 && next_in_bucket(&table, last) != 0)
        last++;
    return last + 1;
}

/* Few modules have only the old kind of hash table, so those are searched. */
static uint32_t find(const struct module *module, int type, const char *name)
{
    if (module->gnu_hash != 0)
        return find_by_gnu_hash(module, type, name);
    for (uint32_t index = 1, count = symbol_count(module); index < count; index++)
        if (is_match(module, index, type, name))
            return index;
    return 0;
}

ElfW(Sym) * module_function(const struct module *module, const char *name)
{
    uint32_t index = find(module, STT_FUNC, name);

    return index != 0 ? &symbols_of(module)[index] : NULL;
}

bool module_has_object(const struct module *module, const char *name)
{
    return find(module, STT_OBJECT, name) != 0;
}

static bool is_inside(const struct module *module, uintptr_t offset)
{
    for (size_t i = 0; i < module->segment_count; i++)
        if (module->segments[i].p_type == PT_LOAD &&
            offset - module->segments[i].p_vaddr < module->segments[i].p_memsz)
            return true;
    return false;
}

void module_visit_functions(struct module *module,
                            void (*visit)(struct module *module, const char *name, void *data),
                            void *data)
{
    for (uint32_t index = 1, count = symbol_count(module); index < count; index++)
        if (is_defined(module, index, STT_FUNC) &&
            is_inside(module, symbols_of(module)[index].st_value))
            visit(module, name_of(module, index), data);
}

/* Writing */

static int protection_of(const ElfW(Phdr) * segment)
{
    return (segment->p_flags & PF_R ? PROT_READ : 0) | (segment->p_flags & PF_W ? PROT_WRITE : 0) |
           (segment->p_flags & PF_X ? PROT_EXEC : 0);
}

static bool protect_open_pages(const struct module *module, int extra)
{
    return (module->protection & PROT_WRITE) ||
           SYS(mprotect, module->open_start, module->open_end - module->open_start,
               module->protection | extra) == 0;
}

static void close_pages(struct module *module)
{
    if (module->open_end != 0)
        protect_open_pages(module, 0);
    module->open_start = module->open_end = 0;
}

/* Makes the pages around `address` writable. The loader has made the whole pages of PT_GNU_RELRO
 * read-only, so they are a part of their own in a writable segment. */
static bool open_pages(struct module *module, uintptr_t address)
{
    uintptr_t page = (uintptr_t)getpagesize();

    close_pages(module);
    for (size_t i = 0; i < module->segment_count; i++) {
        const ElfW(Phdr) *segment = &module->segments[i];
        uintptr_t start = module->base + segment->p_vaddr, end = start + segment->p_memsz;

        if (segment->p_type == PT_GNU_RELRO && address >= (start & -page) &&
            address < (end & -page)) {
            module->open_start = start & -page;
            module->open_end = end & -page;
            module->protection = PROT_READ;
            break;
        }
        if (segment->p_type == PT_LOAD && address >= start && address < end) {
            module->protection = protection_of(segment);
            module->open_start = (segment->p_flags & PF_W ? address : start) & -page;
            module->open_end = segment->p_flags & PF_W ? module->open_start + page : end;
        }
    }
    if (module->open_end != 0 && protect_open_pages(module, PROT_WRITE))
        return true;
    module->open_start = module->open_end = 0;
    return false;
}

static bool store(struct module *module, uintptr_t address, uintptr_t value)
{
    if ((address < module->open_start || address >= module->open_end) &&
        !open_pages(module, address))
        return false;
    STORE(*(uintptr_t *)address, value);
    return true;
}

bool module_redirect(struct module *module, ElfW(Sym) * symbol, uintptr_t address)
{
    return store(module, (uintptr_t)&symbol->st_value, address - module->base);
}

bool module_rebind(struct module *module,
                   uintptr_t (*replace)(const char *name, const void *slot, void *data), void *data)
{
    static const int tables[][2] = {{DT_RELA, DT_RELASZ}, {DT_JMPREL, DT_PLTRELSZ}};
    bool is_done = true;

    for (int i = 0; i < 2; i++) {
        const ElfW(Rela) *next = table_at(module, module->dynamic[tables[i][0]]);
        const ElfW(Rela) *end = next + module->dynamic[tables[i][1]] / sizeof *next;

        for (; next < end; next++) {
            const ElfW(Sym) *symbol = &symbols_of(module)[ELF64_R_SYM(next->r_info)];
            uintptr_t slot = module->base + next->r_offset, address = 0;
            int type = ELF64_ST_TYPE(symbol->st_info);

            if (symbol->st_name != 0 && (type == STT_FUNC || type == STT_NOTYPE))
                address = replace(text_at(module, symbol->st_name), (const void *)slot, data);
            if (address != 0)
                is_done &= store(module, slot, address);
        }
    }
    return is_done;
}

/* Listing */

/* The C library's own dl_iterate_phdr, which ThreadSanitizer would wrap. The first call comes from
 * the loader, so nothing changes the list of modules meanwhile. */
static int iterate(int (*visit)(struct dl_phdr_info *, size_t, void *), void *data)
{
    static __typeof__(dl_iterate_phdr) *function;

    for (const struct link_map *map = _r_debug.r_map; function == NULL && map != NULL;
         map = map->l_next) {
        struct module module = {.base = map->l_addr, .path = map->l_name};

        read_dynamic_section(&module, map->l_ld);
        if (module_has_soname(&module, LIBC_SO))
            function = (__typeof__(function))module_address(
                &module, module_function(&module, "dl_iterate_phdr"));
    }
    return (function != NULL ? function : dl_iterate_phdr)(visit, data);
}

struct visitor {
    bool (*visit)(struct module *module, void *data);
    void *data;
};

static int visit_one(struct dl_phdr_info *info, size_t size, void *data)
{
    const struct visitor *visitor = data;
    struct module module = {.base = info->dlpi_addr,
                            .path = info->dlpi_name,
                            .segments = info->dlpi_phdr,
                            .segment_count = info->dlpi_phnum};

    (void)size;
    for (size_t i = 0; i < module.segment_count; i++)
        if (module.segments[i].p_type == PT_DYNAMIC)
            read_dynamic_section(&module, (void *)(module.base + module.segments[i].p_vaddr));

    bool is_last = visitor->visit(&module, visitor->data);

    close_pages(&module);
    return is_last;
}

bool modules_visit(bool (*visit)(struct module *module, void *data), void *data)
{
    return iterate(visit_one, &(struct visitor){visit, data}) != 0;
}

static int read_count(struct dl_phdr_info *info, size_t size, void *count)
{
    (void)size;
    *(uint64_t *)count = info->dlpi_adds;
    return 1;
}

uint64_t modules_loaded(void)
{
    uint64_t count = 0;

    iterate(read_count, &count);
    return count;
}
