#include "libtrace/record/modules.h"

#include "common/base/sys.h"
#include "common/format/core.h"
#include "libtrace/record/definitions.h"
#include "libtrace/record/recorder.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

#define MAX_MODULES 4096

static struct module modules[MAX_MODULES];
static const struct spool_module *definitions[MAX_MODULES];
static uint32_t module_count;

struct search {
    uintptr_t address;
    struct module module;
    struct spool_module definition;
};

static const struct module *known_module(uintptr_t address)
{
    for (uint32_t i = 0, count = LOAD(module_count); i < count; i++)
        if (address < LOAD(modules[i].end) && address >= modules[i].start)
            return &modules[i];
    return NULL;
}

static void read_build_id(const char *notes, const ElfW(Phdr) * segment, struct spool_module *into)
{
    size_t pad = segment->p_align == 8 ? 7 : 3;

    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= segment->p_memsz;) {
        const ElfW(Nhdr) *note = (const void *)(notes + at);
        size_t content = (at + sizeof *note + note->n_namesz + pad) & ~pad;

        if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == 4 &&
            memcmp(note + 1, "GNU", 4) == 0 && note->n_descsz <= sizeof into->build_id) {
            into->build_id_size = note->n_descsz;
            memcpy(into->build_id, notes + content, note->n_descsz);
        }
        at = (content + note->n_descsz + pad) & ~pad;
    }
}

static int visit_object(struct dl_phdr_info *object, size_t size, void *data)
{
    struct search *search = data;
    struct module module = {UINTPTR_MAX, 0, object->dlpi_addr, NULL, object->dlpi_name, 0};

    (void)size;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        uintptr_t start = module.bias + segment->p_vaddr, end = start + segment->p_memsz;

        if (segment->p_type == PT_LOAD) {
            module.start = start < module.start ? start : module.start;
            module.end = end > module.end ? end : module.end;
        }
    }
    if (search->address < module.start || search->address >= module.end)
        return 0;
    for (int i = 0; i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == PT_NOTE)
            read_build_id((const char *)(module.bias + object->dlpi_phdr[i].p_vaddr),
                          &object->dlpi_phdr[i], &search->definition);
    search->module = module;
    return 1;
}

/* Takes no lock where the C library allows, since the sampler comes here from a signal handler. */
static bool find_object(struct search *search)
{
#ifdef DLFO_EH_SEGMENT_TYPE
    struct dl_find_object found;

    if (_dl_find_object((void *)search->address, &found) != 0)
        return false;

    const ElfW(Ehdr) *elf = found.dlfo_map_start;
    struct dl_phdr_info object = {.dlpi_addr = found.dlfo_link_map->l_addr,
                                  .dlpi_name = found.dlfo_link_map->l_name};

    /* The program may have holes, and is then found one segment at a time. */
    if (*object.dlpi_name == '\0') {
        object.dlpi_phdr = (const void *)getauxval(AT_PHDR);
        object.dlpi_phnum = getauxval(AT_PHNUM);
    } else if (memcmp(elf, ELFMAG, SELFMAG) == 0) {
        object.dlpi_phdr = (const void *)((const char *)elf + elf->e_phoff);
        object.dlpi_phnum = elf->e_phnum;
    }
    return visit_object(&object, sizeof object, search) != 0;
#else
    return dl_iterate_phdr(visit_object, search) != 0;
#endif
}

static const char *path_in_line(char *line, uintptr_t address)
{
    char *rest, *path = strchr(line, '/');
    uintptr_t start = strtoul(line, &rest, 16), end = strtoul(rest + 1, NULL, 16);
    char *deleted = strstr(line, " (deleted)");

    if (deleted != NULL)
        *deleted = '\0';
    return address >= start && address < end ? path : NULL;
}

/* The loader has no name for the program, and a relative one is lost with the next chdir, so ask
 * the kernel. Needs the lock. */
static const char *mapped_file(uintptr_t address)
{
    static char text[2 * PATH_MAX];
    int fd = sys_open("/proc/thread-self/maps", O_RDONLY);
    const char *path = NULL;
    size_t kept = 0;
    long got;

    while (path == NULL && (got = SYS(read, fd, text + kept, sizeof text - kept)) > 0) {
        char *line = text, *end = text + kept + got, *newline;

        for (; path == NULL && (newline = memchr(line, '\n', (size_t)(end - line))) != NULL;
             line = newline + 1) {
            *newline = '\0';
            path = path_in_line(line, address);
        }
        kept = (size_t)(end - line);
        if (path == NULL)
            memmove(text, line, kept);
    }
    SYS(close, fd);
    return path;
}

static void *lasting_copy(const void *bytes, size_t size)
{
    void *copy = tprof_alloc(size);

    return copy != NULL ? memcpy(copy, bytes, size) : NULL;
}

/* A plugin that is loaded again keeps its number. */
static struct module *unloaded_twin(const struct search *search, const char *path)
{
    for (uint32_t i = 0; i < module_count; i++)
        if (modules[i].end == 0 && strcmp(modules[i].path, path) == 0 &&
            strcmp(modules[i].loader_name, search->module.loader_name) == 0 &&
            memcmp(definitions[i]->build_id, search->definition.build_id,
                   sizeof search->definition.build_id) == 0)
            return &modules[i];
    return NULL;
}

static const struct module *add_module(struct search *search)
{
    const char *name = search->module.loader_name;
    const char *path = *name == '/' ? name : mapped_file(search->module.start);

    path = path != NULL ? path : name;

    struct module *module = unloaded_twin(search, path);

    if (module == NULL) {
        if (module_count == MAX_MODULES)
            return NULL;
        module = &modules[module_count];
        module->number = search->definition.number = module_count;
        module->path = lasting_copy(path, strlen(path) + 1);
        module->loader_name = lasting_copy(name, strlen(name) + 1);
        definitions[module_count] = lasting_copy(&search->definition, sizeof search->definition);
        if (module->path == NULL || module->loader_name == NULL || !definitions[module_count])
            return NULL;
        define_lasting(SPOOL_MODULE, &search->definition, sizeof search->definition, path,
                       strlen(path) + 1);
        STORE(module_count, module_count + 1);
    }
    module->start = search->module.start;
    module->bias = search->module.bias;
    STORE(module->end, search->module.end);
    return module;
}

const struct module *module_at(const void *address)
{
    const struct module *module = known_module((uintptr_t)address);

    if (module != NULL)
        return module;

    struct search search = {.address = (uintptr_t)address};

    if (!find_object(&search))
        return NULL;
    recorder_lock();
    module = known_module(search.address);
    module = module != NULL ? module : add_module(&search);
    recorder_unlock();
    return module;
}

uint64_t tprof_code_address(const void *address)
{
    const struct module *module = module_at(address);
    uint64_t offset = (uintptr_t)address - (module != NULL ? module->bias : 0);

    offset &= (UINT64_C(1) << SPOOL_ADDRESS_BITS) - 1;
    return module != NULL ? (uint64_t)(module->number + 1) << SPOOL_ADDRESS_BITS | offset : offset;
}

static int is_same_object(struct dl_phdr_info *object, size_t size, void *data)
{
    const struct module *module = data;

    (void)size;
    return object->dlpi_addr == module->bias && strcmp(object->dlpi_name, module->loader_name) == 0;
}

void modules_sweep(void (*forget)(uintptr_t start, uintptr_t end))
{
    for (uint32_t i = 0, count = LOAD(module_count); i < count; i++) {
        uintptr_t end = LOAD(modules[i].end);

        if (end == 0 || dl_iterate_phdr(is_same_object, &modules[i]) != 0)
            continue;
        recorder_lock();
        forget(modules[i].start, end);
        STORE(modules[i].end, 0);
        recorder_unlock();
    }
}
