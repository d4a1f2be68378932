#include "tools/convert/merge/merged_run.h"

#include "common/format/core.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_PROPERTY 4096

void process_map(struct process *process, OTF2_MappingType type, uint32_t local, uint32_t global)
{
    if (local >= SPOOL_MAX_ID)
        return;
    while (process->maps[type].count <= local)
        *ARRAY_ADD(process->maps[type]) = OTF2_UNDEFINED_UINT32;
    process->maps[type].items[local] = global;
}

uint32_t process_mapped(const struct process *process, OTF2_MappingType type, uint32_t local)
{
    return local < process->maps[type].count ? process->maps[type].items[local]
                                             : OTF2_UNDEFINED_UINT32;
}

static int by_stream(const void *key, const void *item)
{
    uint32_t wanted = *(const uint32_t *)key, found = ((const struct location *)item)->stream;

    return (wanted > found) - (wanted < found);
}

const struct location *process_location(const struct process *process, uint32_t stream)
{
    return bsearch(&stream, process->locations.items, process->locations.count,
                   sizeof *process->locations.items, by_stream);
}

uint32_t process_module(const struct process *process, uint64_t *code_address)
{
    uint64_t number = (*code_address >> SPOOL_ADDRESS_BITS) - 1;

    *code_address &= (UINT64_C(1) << SPOOL_ADDRESS_BITS) - 1;
    return number < process->modules.count ? process->modules.items[number] : UINT32_MAX;
}

const struct symbol *assembly_resolve(struct assembly *assembly, const struct process *process,
                                      uint64_t code_address)
{
    uint32_t module = process_module(process, &code_address);

    return symbols_find(assembly->symbols, module, code_address);
}

void assembly_typed_property(struct assembly *assembly, const struct process *process,
                             const struct location *location, const char *name, OTF2_Type type,
                             uint32_t reference)
{
    *ARRAY_ADD(assembly->properties) =
        (struct property){process->ref,
                          location != NULL ? location->ref : OTF2_UNDEFINED_LOCATION,
                          define_string(&assembly->definitions, name),
                          type,
                          {.uint32 = reference}};
}

void assembly_property(struct assembly *assembly, const struct process *process, const char *name,
                       const char *format, ...)
{
    char value[MAX_PROPERTY];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    if (process != NULL) {
        assembly_typed_property(assembly, process, NULL, name, OTF2_TYPE_STRING,
                                define_string(&assembly->definitions, value));
        return;
    }

    char *pair = xasprintf("%s%c%s", name, 0, value);

    intern(&assembly->archive_properties, pair, strlen(pair) + 1 + strlen(value), NULL);
    free(pair);
}

void assembly_free(struct assembly *assembly)
{
    for (size_t i = 0; i < assembly->processes.count; i++) {
        struct process *process = &assembly->processes.items[i];

        free(process->folder);
        free(process->locations.items);
        free(process->samples.items);
        free(process->modules.items);
        for (int type = 0; type < OTF2_MAPPING_MAX; type++)
            free(process->maps[type].items);
    }
    free(assembly->processes.items);
    free(assembly->clocks.items);
    free(assembly->groups.items);
    free(assembly->properties.items);
    definitions_free(&assembly->definitions);
    scopes_free(&assembly->scopes);
    symbols_free(assembly->symbols);
    intern_free(&assembly->hosts);
    intern_free(&assembly->archive_properties);
}
