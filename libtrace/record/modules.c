#include "libtrace/record/modules.h"

#include "libtrace/record/allocator.h"
#include "libtrace/record/definitions.h"
#include "libtrace/record/lock.h"
#include "libtrace/record/module_search.h"
#include "libtrace/record/own_stack.h"
#include "libtrace/record/recorder.h"
#include "libtrace/record/watcher.h"

#include <link.h>
#include <string.h>

#define MAX_MODULES 4096

static struct module modules[MAX_MODULES];
static const struct spool_module *definitions[MAX_MODULES];
static uint32_t module_count;

static const struct module *known_module(uintptr_t address)
{
    for (uint32_t i = 0, count = LOAD(module_count); i < count; i++)
        if (address < LOAD(modules[i].end) && address >= modules[i].start)
            return &modules[i];
    return NULL;
}

/* A plugin that is loaded again keeps its number. */
static struct module *find_unloaded(const struct module_search *search, const char *path)
{
    for (uint32_t i = 0; i < module_count; i++)
        if (modules[i].end == 0 && strcmp(modules[i].path, path) == 0 &&
            strcmp(modules[i].loader_name, search->module.loader_name) == 0 &&
            memcmp(definitions[i]->build_id, search->definition.build_id,
                   sizeof search->definition.build_id) == 0)
            return &modules[i];
    return NULL;
}

static const struct module *add_module(struct module_search *search)
{
    const char *name = search->module.loader_name;
    /* The loader has no name for the program, and a relative name is useless after a chdir. */
    const char *path = *name == '/' ? name : module_search_path(search->module.start);

    path = path != NULL ? path : name;

    struct module *module = find_unloaded(search, path);

    if (module == NULL) {
        if (module_count == MAX_MODULES)
            return NULL;
        module = &modules[module_count];
        module->number = search->definition.number = module_count;
        module->path = alloc_text_copy(path);
        module->loader_name = alloc_text_copy(name);
        definitions[module_count] = alloc_copy(&search->definition, sizeof search->definition);
        if (module->path == NULL || module->loader_name == NULL || !definitions[module_count])
            return NULL;
        define_and_remember(SPOOL_MODULE, &search->definition, sizeof search->definition, path,
                            strlen(path) + 1);
        watcher_add_module(&search->definition, path);
        STORE(module_count, module_count + 1);
    }
    module->start = search->module.start;
    module->bias = search->module.bias;
    STORE(module->end, search->module.end);
    return module;
}

void modules_tell_watcher(void)
{
    for (uint32_t i = 0; i < module_count; i++)
        watcher_add_module(definitions[i], modules[i].path);
}

struct addition {
    struct module_search search;
    const struct module *module;
};

static void add_unless_known(void *argument)
{
    struct addition *addition = argument;

    addition->module = known_module(addition->search.address) ?: add_module(&addition->search);
}

const struct module *module_at(const void *address)
{
    const struct module *module = known_module((uintptr_t)address);

    if (module != NULL)
        return module;

    struct addition addition = {.search.address = (uintptr_t)address};

    if (module_search_run(&addition.search))
        call_locked(add_unless_known, &addition);
    return addition.module;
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

void modules_forget_unloaded(void (*forget)(uintptr_t start, uintptr_t end))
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
