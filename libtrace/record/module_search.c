#include "libtrace/record/module_search.h"

#include "common/base/find_object.h"
#include "common/base/sys.h"
#include "libtrace/record/side_task.h"

#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

#define NT_GO_BUILD_ID 4

/* Returns the content of the object's note with this owner and type, or NULL. `owner` has four
 * bytes, its zeros included. */
static const char *find_note(const struct dl_phdr_info *object, const char *owner, uint32_t type,
                             uint32_t *size)
{
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        const char *notes = (const char *)(object->dlpi_addr + segment->p_vaddr);
        size_t pad = segment->p_align == 8 ? 7 : 3, at = 0;

        while (segment->p_type == PT_NOTE && at + sizeof(ElfW(Nhdr)) <= segment->p_memsz) {
            const ElfW(Nhdr) *note = (const void *)(notes + at);
            size_t content = (at + sizeof *note + note->n_namesz + pad) & ~pad;

            *size = note->n_descsz;
            if (note->n_type == type && note->n_namesz == 4 && memcmp(note + 1, owner, 4) == 0)
                return notes + content;
            at = (content + note->n_descsz + pad) & ~pad;
        }
    }
    return NULL;
}

static void read_build_id(const struct dl_phdr_info *object, struct spool_module *into)
{
    uint32_t size;
    const char *id = find_note(object, "GNU", NT_GNU_BUILD_ID, &size);

    if (id != NULL && size <= sizeof into->build_id) {
        into->build_id_size = size;
        memcpy(into->build_id, id, size);
    }
}

bool module_search_program_is_go(void)
{
    struct dl_phdr_info program = {.dlpi_phdr = (const void *)getauxval(AT_PHDR),
                                   .dlpi_phnum = getauxval(AT_PHNUM)};
    uint32_t size;

    for (int i = 0; i < program.dlpi_phnum; i++) {
        if (program.dlpi_phdr[i].p_type == PT_PHDR) {
            program.dlpi_addr = (uintptr_t)program.dlpi_phdr - program.dlpi_phdr[i].p_vaddr;
            return find_note(&program, "Go\0", NT_GO_BUILD_ID, &size) != NULL;
        }
    }
    return false;
}

static bool describe(const struct dl_phdr_info *object, struct module_search *search)
{
    struct module module = {UINTPTR_MAX, 0, object->dlpi_addr, NULL, object->dlpi_name, 0};

    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        uintptr_t start = module.bias + segment->p_vaddr, end = start + segment->p_memsz;

        if (segment->p_type == PT_LOAD) {
            module.start = start < module.start ? start : module.start;
            module.end = end > module.end ? end : module.end;
        }
    }
    if (search->address < module.start || search->address >= module.end)
        return false;
    read_build_id(object, &search->definition);
    search->module = module;
    return true;
}

bool module_search_run(struct module_search *search)
{
    struct found_object found;

    if (!find_object(search->address, &found))
        return false;

    const ElfW(Ehdr) *elf = found.header;
    struct dl_phdr_info object = {.dlpi_addr = found.map->l_addr, .dlpi_name = found.map->l_name};

    if (*object.dlpi_name == '\0') {
        object.dlpi_phdr = (const void *)getauxval(AT_PHDR);
        object.dlpi_phnum = getauxval(AT_PHNUM);
    } else if (memcmp(elf, ELFMAG, SELFMAG) == 0) {
        object.dlpi_phdr = (const void *)((const char *)elf + elf->e_phoff);
        object.dlpi_phnum = elf->e_phnum;
    }
    return describe(&object, search);
}

void cut_deleted_mark(char *path)
{
    char *mark = strstr(path, " (deleted)");

    if (mark != NULL)
        *mark = '\0';
}

static const char *path_in_line(char *line, uintptr_t address)
{
    char *rest, *path = strchr(line, '/');
    uintptr_t start = strtoul(line, &rest, 16), end = strtoul(rest + 1, NULL, 16);

    cut_deleted_mark(line);
    return address >= start && address < end ? path : NULL;
}

struct path_search {
    uintptr_t address;
    const char *path;
};

static int search_maps(void *argument)
{
    static char text[2 * PATH_MAX];
    struct path_search *search = argument;
    int fd = sys_open("/proc/thread-self/maps", O_RDONLY);
    size_t kept = 0;
    long got;

    if (fd < 0)
        return fd;
    while (search->path == NULL && (got = SYS(read, fd, text + kept, sizeof text - kept)) > 0) {
        char *line = text, *end = text + kept + got, *newline;

        for (; search->path == NULL && (newline = memchr(line, '\n', (size_t)(end - line))) != NULL;
             line = newline + 1) {
            *newline = '\0';
            search->path = path_in_line(line, search->address);
        }
        kept = (size_t)(end - line);
        if (search->path == NULL)
            memmove(text, line, kept);
    }
    return (int)SYS(close, fd);
}

const char *module_search_path(uintptr_t address)
{
    struct path_search search = {address, NULL};

    with_descriptor(search_maps, &search);
    return search.path;
}
