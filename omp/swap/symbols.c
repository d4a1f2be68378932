#include "omp/swap/symbols.h"

#include "common/base/sys.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define NATIVE_CLASS (sizeof(void *) == 8 ? ELFCLASS64 : ELFCLASS32)
#define VERSION_INDEX 0x7fff

/* `size` bytes at `offset` in the file, or NULL if they do not fit. */
static const void *bytes_at(const struct symbol_file *file, size_t offset, size_t size)
{
    return offset <= file->size && size <= file->size - offset ? file->bytes + offset : NULL;
}

static const void *in_section(const struct symbol_file *file, const ElfW(Shdr) * section,
                              size_t offset, size_t size)
{
    if (section == NULL || offset > section->sh_size || size > section->sh_size - offset)
        return NULL;
    return bytes_at(file, section->sh_offset + offset, size);
}

static const void *if_aligned(const void *item, size_t alignment)
{
    return (uintptr_t)item % alignment == 0 ? item : NULL;
}

/* The item of `pointer`'s type at `offset` in a section, or NULL if it does not fit or is not
 * aligned. */
#define ITEM_AT(pointer, file, section, offset)                                                    \
    if_aligned(in_section(file, section, offset, sizeof *(pointer)), __alignof__(*(pointer)))

static const char *name_at(const struct symbol_file *file, size_t offset)
{
    const char *name = in_section(file, file->names, offset, 1);

    return name != NULL ? name : "";
}

static bool find_sections(struct symbol_file *file)
{
    const ElfW(Ehdr) *header = bytes_at(file, 0, sizeof *header);
    const ElfW(Shdr) * sections;
    const char *names;

    if (header == NULL || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        header->e_ident[EI_CLASS] != NATIVE_CLASS)
        return false;
    sections = if_aligned(bytes_at(file, header->e_shoff, header->e_shnum * sizeof *sections),
                          _Alignof(ElfW(Shdr)));
    for (size_t i = 0; sections != NULL && i < header->e_shnum; i++) {
        if (sections[i].sh_type == SHT_DYNSYM && sections[i].sh_link < header->e_shnum) {
            file->symbols = &sections[i];
            file->names = &sections[sections[i].sh_link];
        } else if (sections[i].sh_type == SHT_GNU_versym) {
            file->versions = &sections[i];
        } else if (sections[i].sh_type == SHT_GNU_verdef) {
            file->defined_versions = &sections[i];
        } else if (sections[i].sh_type == SHT_GNU_verneed) {
            file->needed_versions = &sections[i];
        }
    }
    if (file->symbols == NULL ||
        if_aligned(in_section(file, file->symbols, 0, file->symbols->sh_size),
                   _Alignof(ElfW(Sym))) == NULL)
        return false;
    file->count = file->symbols->sh_size / sizeof(ElfW(Sym));
    names = in_section(file, file->names, 0, file->names->sh_size);
    return names != NULL && file->names->sh_size > 0 && names[file->names->sh_size - 1] == '\0';
}

/* It makes plain system calls, since open, mmap and close may be wrappers that would start the
 * recorder. */
bool symbol_file_open(struct symbol_file *file, const char *path)
{
    int fd = sys_open(path, O_RDONLY);
    long size = fd >= 0 ? SYS(lseek, fd, 0, SEEK_END) : 0;
    long address = size > 0 ? sys_map(fd, size, PROT_READ, MAP_PRIVATE) : -1;

    if (fd >= 0)
        SYS(close, fd);
    *file = (struct symbol_file){0};
    if (address < 0)
        return false;
    file->bytes = (const void *)address;
    file->size = size;
    if (find_sections(file))
        return true;
    symbol_file_close(file);
    return false;
}

void symbol_file_close(struct symbol_file *file)
{
    if (file->bytes != NULL)
        munmap((void *)file->bytes, file->size);
    *file = (struct symbol_file){0};
}

static const ElfW(Sym) * symbol_at(const struct symbol_file *file, size_t index)
{
    return (const ElfW(Sym) *)(file->bytes + file->symbols->sh_offset) + index;
}

const char *symbol_file_import(const struct symbol_file *file, size_t index)
{
    const ElfW(Sym) *symbol = symbol_at(file, index);

    return symbol->st_shndx == SHN_UNDEF ? name_at(file, symbol->st_name) : NULL;
}

static const char *defined_version(const struct symbol_file *file, unsigned number)
{
    const ElfW(Shdr) *section = file->defined_versions;
    const ElfW(Verdef) * version;

    for (size_t at = 0; (version = ITEM_AT(version, file, section, at)) != NULL;
         at += version->vd_next) {
        const ElfW(Verdaux) *name = ITEM_AT(name, file, section, at + version->vd_aux);

        if (version->vd_ndx == number && name != NULL)
            return name_at(file, name->vda_name);
        if (version->vd_next == 0)
            break;
    }
    return NULL;
}

/* Looks among the versions that the file needs of one library, which start at offset `at`. */
static const char *needed_of_library(const struct symbol_file *file, size_t at, unsigned number)
{
    const ElfW(Vernaux) * version;

    while ((version = ITEM_AT(version, file, file->needed_versions, at)) != NULL) {
        if (version->vna_other == number)
            return name_at(file, version->vna_name);
        if (version->vna_next == 0)
            break;
        at += version->vna_next;
    }
    return NULL;
}

static const char *needed_version(const struct symbol_file *file, unsigned number)
{
    const ElfW(Verneed) * library;

    for (size_t at = 0; (library = ITEM_AT(library, file, file->needed_versions, at));
         at += library->vn_next) {
        const char *name = needed_of_library(file, at + library->vn_aux, number);

        if (name != NULL || library->vn_next == 0)
            return name;
    }
    return NULL;
}

const char *symbol_file_version(const struct symbol_file *file, size_t index)
{
    const ElfW(Versym) *entry = ITEM_AT(entry, file, file->versions, index * sizeof *entry);
    unsigned number = entry != NULL ? *entry & VERSION_INDEX : VER_NDX_GLOBAL;

    if (number <= VER_NDX_GLOBAL)
        return NULL;
    return symbol_file_import(file, index) != NULL ? needed_version(file, number)
                                                   : defined_version(file, number);
}

bool symbol_file_exports(const struct symbol_file *file, const char *name, const char *version)
{
    for (size_t i = 0; i < file->count; i++) {
        const ElfW(Sym) *symbol = symbol_at(file, i);
        const char *found;

        if (symbol->st_shndx == SHN_UNDEF || strcmp(name_at(file, symbol->st_name), name) != 0)
            continue;
        found = symbol_file_version(file, i);
        if (version == NULL || (found != NULL && strcmp(found, version) == 0))
            return true;
    }
    return false;
}
