#include "common/symbols/linkage.h"

#include <stdlib.h>
#include <string.h>

struct machine_code linkage_code(const struct linkage *linkage, uint64_t address)
{
    size_t size = 0;
    const uint8_t *image = (const uint8_t *)elf_rawfile(linkage->elf, &size);
    GElf_Ehdr header;
    GElf_Phdr segment;

    if (image == NULL || gelf_getehdr(linkage->elf, &header) == NULL)
        return (struct machine_code){0};
    for (int i = 0; gelf_getphdr(linkage->elf, i, &segment) != NULL; i++)
        if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) &&
            address - segment.p_vaddr < segment.p_filesz && segment.p_offset <= size &&
            segment.p_filesz <= size - segment.p_offset)
            return (struct machine_code){header.e_machine, segment.p_vaddr,
                                         image + segment.p_offset, segment.p_filesz};
    return (struct machine_code){0};
}

struct symbol_table {
    Elf *elf;
    Elf_Data *data; /* NULL unless the section has the dynamic symbols */
    size_t names;
};

static struct symbol_table dynamic_symbols(Elf *elf, Elf_Scn *section)
{
    GElf_Shdr header;

    if (gelf_getshdr(section, &header) == NULL || header.sh_type != SHT_DYNSYM)
        return (struct symbol_table){0};
    return (struct symbol_table){elf, elf_getdata(section, NULL), header.sh_link};
}

/* Returns NULL past the table's end. */
static const char *read_symbol(const struct symbol_table *table, int index, GElf_Sym *symbol)
{
    return gelf_getsym(table->data, index, symbol) != NULL
               ? elf_strptr(table->elf, table->names, symbol->st_name)
               : NULL;
}

/* The two machines give these numbers no other meaning in a linked file. */
static bool fills_slot(uint64_t type)
{
    return type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT || type == R_AARCH64_JUMP_SLOT ||
           type == R_AARCH64_GLOB_DAT;
}

static void read_relocations(struct linkage *linkage, Elf_Data *relocations,
                             const struct symbol_table *table)
{
    GElf_Rela relocation;
    GElf_Sym symbol;

    for (int i = 0; gelf_getrela(relocations, i, &relocation) != NULL; i++) {
        const char *name = fills_slot(GELF_R_TYPE(relocation.r_info))
                               ? read_symbol(table, (int)GELF_R_SYM(relocation.r_info), &symbol)
                               : NULL;

        if (name == NULL || *name == '\0' || GELF_ST_TYPE(symbol.st_info) == STT_OBJECT)
            continue;

        bool is_own = symbol.st_shndx != SHN_UNDEF && GELF_ST_TYPE(symbol.st_info) == STT_FUNC;

        map_set(&linkage->slots, relocation.r_offset, (uint32_t)linkage->imports.count);
        *ARRAY_ADD(linkage->imports) = (struct import){name, is_own ? symbol.st_value : 0};
    }
}

static void read_imports(struct linkage *linkage)
{
    GElf_Shdr header;

    for (Elf_Scn *section = NULL; (section = elf_nextscn(linkage->elf, section)) != NULL;) {
        if (gelf_getshdr(section, &header) == NULL || header.sh_type != SHT_RELA)
            continue;

        struct symbol_table table =
            dynamic_symbols(linkage->elf, elf_getscn(linkage->elf, header.sh_link));

        if (table.data != NULL)
            read_relocations(linkage, elf_getdata(section, NULL), &table);
    }
}

const struct import *linkage_import(struct linkage *linkage, uint64_t slot)
{
    if (!linkage->has_imports)
        read_imports(linkage);
    linkage->has_imports = true;

    uint32_t index = map_get(&linkage->slots, slot);

    return index != MAP_ABSENT ? &linkage->imports.items[index] : NULL;
}

static void read_exports(struct linkage *linkage)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(linkage->elf, section)) != NULL;) {
        struct symbol_table table = dynamic_symbols(linkage->elf, section);
        const char *name;
        GElf_Sym symbol;

        for (int i = 0; (name = read_symbol(&table, i, &symbol)) != NULL; i++)
            if (symbol.st_shndx != SHN_UNDEF)
                intern(&linkage->exports, name, strlen(name), NULL);
    }
}

bool linkage_exports(struct linkage *linkage, const char *symbol)
{
    uint32_t id;

    if (!linkage->has_exports)
        read_exports(linkage);
    linkage->has_exports = true;
    return intern_find(&linkage->exports, symbol, strlen(symbol), &id);
}

void linkage_free(struct linkage *linkage)
{
    map_free(&linkage->slots);
    free(linkage->imports.items);
    intern_free(&linkage->exports);
}
