#include "common/symbols/module_file.h"

#include "common/base/alloc.h"
#include "common/base/files.h"
#include "common/symbols/copy_name.h"

#include <dwarf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* elfutils' standard search ends by loading a network client, which takes longer than converting a
 * small run, and may ask a server. So we use it only for the one case that the search by build id
 * misses: a debug file that is named by a link and exists. */
static int find_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                           const char *path, const char *link, GElf_Word checksum, char **found)
{
    int fd = dwfl_build_id_find_debuginfo(module, data, name, base, path, link, checksum, found);

    if (fd >= 0 || path == NULL || link == NULL || is_passing_error(errno))
        return fd;

    char *folder = xasprintf("%.*s", (int)(basename(path) - path), path);
    char *hidden = xasprintf("%s.debug", folder);

    if (*link == '/'
            ? file_exists("", link)
            : file_exists(folder, link) || (!is_passing_error(errno) && file_exists(hidden, link)))
        fd = dwfl_standard_find_debuginfo(module, data, name, base, path, link, checksum, found);
    free(folder);
    free(hidden);
    return fd;
}

static bool has_build_id(Dwfl_Module *module, const struct module_identity *identity)
{
    const unsigned char *bits;
    GElf_Addr address;
    int size = dwfl_module_build_id(module, &bits, &address);

    return identity->build_id_size == 0 || (size == (int)identity->build_id_size &&
                                            memcmp(bits, identity->build_id, (size_t)size) == 0);
}

/* elfutils is told the module's own path, so that it looks for debug files from there. */
static bool try_file(struct module_file *file, const struct module_identity *identity,
                     const char *path)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = find_debug_file};
    struct stat status;
    int fd =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;

    if (fd < 0)
        return false;

    Dwfl *session = dwfl_begin(&callbacks);
    Dwfl_Module *module = dwfl_report_elf(session, identity->path, identity->path, fd, 0, true);

    dwfl_report_end(session, NULL, NULL);
    if (module != NULL && has_build_id(module, identity)) {
        *file = (struct module_file){session, module, xstrdup(path), false};
        return true;
    }
    if (module == NULL)
        close(fd);
    file->is_rebuilt |= module != NULL;
    dwfl_end(session);
    return false;
}

static bool try_copy(struct module_file *file, const struct module_identity *identity,
                     const char *copies)
{
    char name[COPY_NAME_SIZE];

    if (copies == NULL)
        return false;
    module_copy_name(name, identity->path, identity->build_id, identity->build_id_size);

    char *path = xasprintf("%s/%s", copies, name);
    bool is_open = try_file(file, identity, path);

    free(path);
    return is_open;
}

bool module_file_open(struct module_file *file, const struct module_identity *identity,
                      const char *copies)
{
    errno = 0;

    /* Without a build id nothing tells whether the module's own file has changed. */
    bool is_copy_first = identity->build_id_size == 0;

    if (is_copy_first && try_copy(file, identity, copies))
        return true;
    if (is_passing_error(errno))
        return false;
    if (try_file(file, identity, identity->path))
        return true;

    int cause = errno;

    errno = 0;
    if (!is_copy_first && try_copy(file, identity, copies))
        return true;
    errno = is_passing_error(errno) ? errno : cause;
    return false;
}

void module_file_close(struct module_file *file)
{
    dwfl_end(file->session);
    free(file->path);
}

Elf_Scn *find_section(Elf *elf, const char *wanted, GElf_Shdr *header)
{
    size_t names;

    if (elf_getshdrstrndx(elf, &names) != 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section)) != NULL;) {
        const char *name =
            gelf_getshdr(section, header) != NULL ? elf_strptr(elf, names, header->sh_name) : NULL;

        if (name != NULL && strcmp(name, wanted) == 0)
            return section;
    }
    return NULL;
}

/* libdw unpacks each section that it can, and ignores the others. */
static bool has_packed_section(Elf *elf)
{
    static const char *const needed[] = {".debug_info", ".debug_abbrev", ".debug_line",
                                         ".debug_str"};
    GElf_Shdr header;

    for (size_t i = 0; i < COUNT_OF(needed); i++)
        if (find_section(elf, needed[i], &header) != NULL && (header.sh_flags & SHF_COMPRESSED))
            return true;
    return false;
}

/* The lines of a function that the linker dropped stay in the line table, from the address 0 on.
 * libdw sorts all lines of a unit together, so those of a long function would mix with the lines of
 * real code. This moves them beyond all code, in elfutils' private copy of the file. */
static void move_dropped_lines(Elf *elf)
{
    static const char sets_address_0[11] = {0, 9, DW_LNE_set_address};
    GElf_Shdr header;
    Elf_Data *data = elf_getdata(find_section(elf, ".debug_line", &header), NULL);

    if (data == NULL || data->d_buf == NULL)
        return;
    for (char *at = data->d_buf, *end = at + data->d_size;
         (at = memmem(at, (size_t)(end - at), sets_address_0, sizeof sets_address_0)) != NULL;)
        memset(at + 3, 0x40, sizeof(uint64_t));
}

Dwarf *module_file_dwarf(const struct module_file *file, Dwarf_Addr *bias, bool *is_unreadable)
{
    Dwarf *dwarf = dwfl_module_getdwarf(file->module, bias);
    const char *debug_path = NULL;
    GElf_Addr elf_bias;
    GElf_Shdr header;

    if (dwarf != NULL) {
        *is_unreadable = has_packed_section(dwarf_getelf(dwarf));
        move_dropped_lines(dwarf_getelf(dwarf));
        return dwarf;
    }
    dwfl_module_info(file->module, NULL, NULL, NULL, NULL, NULL, NULL, &debug_path);
    *is_unreadable = debug_path != NULL || find_section(dwfl_module_getelf(file->module, &elf_bias),
                                                        ".debug_info", &header) != NULL;
    return NULL;
}
