#include "tools/convert/merge/merged_run.h"

#include "common/base/sort.h"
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
    return COMPARE(*(const uint32_t *)key, ((const struct location *)item)->stream);
}

const struct location *process_location(const struct process *process, uint32_t stream)
{
    return bsearch(&stream, process->locations.items, process->locations.count,
                   sizeof *process->locations.items, by_stream);
}

const struct location *process_events(const struct process *process,
                                      const struct location *location, bool is_samples)
{
    if (!is_samples)
        return process->folder != NULL ? location : NULL;
    EACH (samples, process->samples)
        if (samples->stream == location->stream)
            return samples;
    return NULL;
}

uint32_t process_module(const struct process *process, uint64_t *code_address)
{
    uint64_t number = (*code_address >> SPOOL_ADDRESS_BITS) - 1;

    *code_address &= (UINT64_C(1) << SPOOL_ADDRESS_BITS) - 1;
    return number < process->modules.count ? process->modules.items[number] : UINT32_MAX;
}

const struct symbol *merged_run_symbol(struct merged_run *run, const struct process *process,
                                       uint64_t code_address)
{
    uint32_t module = process_module(process, &code_address);

    return symbols_find(run->symbols, module, code_address);
}

void merged_run_typed_property(struct merged_run *run, const struct process *process,
                               const struct location *location, const char *name, OTF2_Type type,
                               uint32_t reference)
{
    *ARRAY_ADD(run->properties) =
        (struct property){process->ref,
                          location != NULL ? location->ref : OTF2_UNDEFINED_LOCATION,
                          define_string(&run->definitions, name),
                          type,
                          {.uint32 = reference}};
}

void merged_run_property(struct merged_run *run, const struct process *process, const char *name,
                         const char *format, ...)
{
    char value[MAX_PROPERTY];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    if (process != NULL) {
        merged_run_typed_property(run, process, NULL, name, OTF2_TYPE_STRING,
                                  define_string(&run->definitions, value));
        return;
    }

    char *pair = xasprintf("%s%c%s", name, 0, value);

    intern(&run->archive_properties, pair, strlen(pair) + 1 + strlen(value), NULL);
    free(pair);
}

void merged_run_free(struct merged_run *run)
{
    EACH (process, run->processes) {
        free(process->folder);
        records_free(&process->digest);
        free(process->locations.items);
        free(process->samples.items);
        free(process->modules.items);
        records_free(&process->totals);
        for (int type = 0; type < OTF2_MAPPING_MAX; type++)
            free(process->maps[type].items);
    }
    free(run->processes.items);
    free(run->clocks.items);
    free(run->groups.items);
    free(run->properties.items);
    definitions_free(&run->definitions);
    filter_patterns_free(&run->filter);
    scopes_free(&run->scopes);
    symbols_free(run->symbols);
    intern_free(&run->hosts);
    intern_free(&run->archive_properties);
}
