#include "tools/convert/merge/definitions.h"

#include <stdlib.h>
#include <string.h>

/* Longer strings are cut. The limit is far above the longest names of template code, and well
 * within a chunk of definitions. */
#define MAX_STRING 65000

/* The key of each table is the definition itself, in one of these structs. They have no padding. */
struct attribute_key {
    uint32_t name, description, type;
};

struct region_key {
    uint32_t name, symbol, file, line, paradigm, role;
};

struct source_location_key {
    uint32_t file, line;
};

struct group_key {
    uint16_t type, paradigm;
    uint32_t flags;
    uint64_t members[];
};

struct member_key {
    uint32_t name, unit, mode;
};

OTF2_StringRef define_string(struct definitions *definitions, const char *text)
{
    if (intern_count(&definitions->strings) == 0)
        intern_text(&definitions->strings, "");
    return intern(&definitions->strings, text, strnlen(text, MAX_STRING), NULL);
}

OTF2_AttributeRef define_attribute(struct definitions *definitions, const char *name,
                                   const char *description, OTF2_Type type)
{
    struct attribute_key key = {.name = define_string(definitions, name), .type = type};

    key.description = define_string(definitions, description);
    return intern(&definitions->attributes, &key, sizeof key, NULL);
}

OTF2_RegionRef define_region(struct definitions *definitions,
                             const struct region_definition *region)
{
    struct region_key key = {.line = region->line, region->paradigm, region->role};

    key.name = define_string(definitions, region->name);
    key.symbol = define_string(definitions, region->symbol);
    key.file = region->file ? define_string(definitions, region->file) : OTF2_UNDEFINED_STRING;
    return intern(&definitions->regions, &key, sizeof key, NULL);
}

bool regions_are_alike(const struct definitions *definitions, OTF2_RegionRef a, OTF2_RegionRef b)
{
    struct region_key own = *(const struct region_key *)intern_key(&definitions->regions, a);
    const struct region_key *other = intern_key(&definitions->regions, b);

    own.symbol = other->symbol;
    return memcmp(&own, other, sizeof own) == 0;
}

OTF2_SourceCodeLocationRef define_source_location(struct definitions *definitions, const char *file,
                                                  uint32_t line)
{
    struct source_location_key key = {define_string(definitions, file), line};

    return intern(&definitions->source_locations, &key, sizeof key, NULL);
}

char *source_location_text(const struct definitions *definitions, OTF2_SourceCodeLocationRef ref)
{
    const struct source_location_key *key = intern_key(&definitions->source_locations, ref);
    const char *file = intern_key(&definitions->strings, key->file);

    return key->line > 0 ? xasprintf("%s:%u", basename(file), key->line) : xstrdup(file);
}

OTF2_GroupRef define_group(struct definitions *definitions, OTF2_GroupType type,
                           OTF2_Paradigm paradigm, OTF2_GroupFlag flags, const uint64_t *members,
                           uint32_t count)
{
    size_t size = sizeof(struct group_key) + count * sizeof *members;
    struct group_key *key = xcalloc(1, size);

    *key = (struct group_key){type, paradigm, flags};
    if (count > 0)
        memcpy(key->members, members, count * sizeof *members);

    OTF2_GroupRef group = intern(&definitions->groups, key, size, NULL);

    free(key);
    return group;
}

OTF2_CommRef define_comm(struct definitions *definitions, const struct comm_definition *comm)
{
    return intern(&definitions->comms, comm, sizeof *comm, NULL);
}

OTF2_MetricRef define_metric(struct definitions *definitions, OTF2_MetricOccurrence occurrence,
                             const struct metric_member *members, uint8_t count)
{
    uint32_t key[1 + UINT8_MAX] = {occurrence};

    for (uint8_t i = 0; i < count; i++) {
        struct member_key member = {.name = define_string(definitions, members[i].name),
                                    .mode = members[i].mode};

        member.unit = define_string(definitions, members[i].unit);
        key[1 + i] = intern(&definitions->members, &member, sizeof member, NULL);
    }
    return intern(&definitions->metrics, key, (1 + count) * sizeof *key, NULL);
}

void definitions_write_strings(const struct definitions *definitions, OTF2_GlobalDefWriter *writer)
{
    for (uint32_t id = 0; id < intern_count(&definitions->strings); id++)
        OTF2_GlobalDefWriter_WriteString(writer, id, intern_key(&definitions->strings, id));
}

void definitions_write_attributes(const struct definitions *definitions,
                                  OTF2_GlobalDefWriter *writer)
{
    for (uint32_t id = 0; id < intern_count(&definitions->attributes); id++) {
        const struct attribute_key *key = intern_key(&definitions->attributes, id);

        OTF2_GlobalDefWriter_WriteAttribute(writer, id, key->name, key->description, key->type);
    }
}

static void write_regions(const struct intern *regions, OTF2_GlobalDefWriter *writer)
{
    for (uint32_t id = 0; id < intern_count(regions); id++) {
        const struct region_key *key = intern_key(regions, id);

        OTF2_GlobalDefWriter_WriteRegion(writer, id, key->name, key->symbol, 0, key->role,
                                         key->paradigm, OTF2_REGION_FLAG_NONE, key->file, key->line,
                                         0);
    }
}

static void write_groups(const struct intern *groups, OTF2_GlobalDefWriter *writer)
{
    for (uint32_t id = 0; id < intern_count(groups); id++) {
        const struct group_key *key = intern_key(groups, id);
        size_t count = (intern_size(groups, id) - sizeof *key) / sizeof *key->members;

        OTF2_GlobalDefWriter_WriteGroup(writer, id, 0, key->type, key->paradigm, key->flags,
                                        (uint32_t)count, key->members);
    }
}

static void write_comms(const struct intern *comms, OTF2_GlobalDefWriter *writer)
{
    for (uint32_t id = 0; id < intern_count(comms); id++) {
        const struct comm_definition *comm = intern_key(comms, id);

        if (comm->other_group == OTF2_UNDEFINED_GROUP)
            OTF2_GlobalDefWriter_WriteComm(writer, id, comm->name, comm->group, comm->parent,
                                           OTF2_COMM_FLAG_NONE);
        else
            OTF2_GlobalDefWriter_WriteInterComm(writer, id, comm->name, comm->group,
                                                comm->other_group, comm->parent,
                                                OTF2_COMM_FLAG_NONE);
    }
}

static void write_metrics(const struct definitions *definitions, OTF2_GlobalDefWriter *writer)
{
    for (uint32_t id = 0; id < intern_count(&definitions->members); id++) {
        const struct member_key *key = intern_key(&definitions->members, id);

        OTF2_GlobalDefWriter_WriteMetricMember(writer, id, key->name, 0, OTF2_METRIC_TYPE_OTHER,
                                               key->mode, OTF2_TYPE_UINT64, OTF2_BASE_DECIMAL, 0,
                                               key->unit);
    }
    for (uint32_t id = 0; id < intern_count(&definitions->metrics); id++) {
        const uint32_t *key = intern_key(&definitions->metrics, id);
        size_t count = intern_size(&definitions->metrics, id) / sizeof *key - 1;

        OTF2_GlobalDefWriter_WriteMetricClass(writer, id, (uint8_t)count, key + 1, key[0],
                                              OTF2_RECORDER_KIND_CPU);
    }
}

void definitions_write_tables(const struct definitions *definitions, bool has_groups,
                              OTF2_GlobalDefWriter *writer)
{
    write_regions(&definitions->regions, writer);
    if (has_groups) {
        write_groups(&definitions->groups, writer);
        write_comms(&definitions->comms, writer);
    }
    write_metrics(definitions, writer);
    for (uint32_t id = 0; id < intern_count(&definitions->source_locations); id++) {
        const struct source_location_key *key = intern_key(&definitions->source_locations, id);

        OTF2_GlobalDefWriter_WriteSourceCodeLocation(writer, id, key->file, key->line);
    }
}

void definitions_free(struct definitions *definitions)
{
    struct intern *tables[] = {&definitions->strings, &definitions->attributes,
                               &definitions->regions, &definitions->source_locations,
                               &definitions->groups,  &definitions->comms,
                               &definitions->members, &definitions->metrics};

    for (size_t i = 0; i < COUNT_OF(tables); i++)
        intern_free(tables[i]);
}
