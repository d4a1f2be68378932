/* The state that the source files of the trace builder share. */
#ifndef TEST_TPROF_BUILDING_H
#define TEST_TPROF_BUILDING_H
#include "common/base/intern.h"
#include "common/base/sort.h"
#include "test/tprof/builder.h"

#define CHUNK (256 * 1024)
#define UNDEFINED UINT32_MAX

enum {
    CALLS_ATTRIBUTE,
    SITE_ATTRIBUTE
};

struct built_region {
    uint32_t name, file, line;
};

struct built_thread {
    uint32_t rank, thread;
    uint64_t events;
};

struct built_comm {
    bool is_team;
    uint32_t count;
    uint64_t *members; /* ranks, or location ids */
    uint32_t rows;     /* of its grid; 0 without build_comm_uses */
};

struct built_property {
    bool of_thread;
    uint64_t owner;
    uint32_t name;
    OTF2_Type type;
    OTF2_AttributeValue value;
};

struct builder {
    struct build_options options;
    uint32_t ranks;
    uint64_t end;
    bool has_counter;
    OTF2_Archive *archive;
    OTF2_EvtWriter *events;
    OTF2_AttributeList *attributes;
    struct intern strings, names, sites, contexts;
    ARRAY(OTF2_RegionRef) named, stack;
    ARRAY(struct built_region) regions;
    ARRAY(struct built_thread) threads;
    ARRAY(struct built_comm) comms;
    ARRAY(struct built_property) properties;
};

static inline void check(OTF2_ErrorCode code)
{
    if (code != OTF2_SUCCESS)
        abort();
}

static inline uint32_t region_id(const struct builder *builder, size_t index)
{
    return builder->options.foreign ? 1000003 * index % 2000000011 : index;
}

static inline uint64_t location_id(const struct builder *builder, uint64_t rank, uint64_t thread)
{
    return builder->options.foreign ? thread << 32 | rank : thread * builder->ranks + rank;
}

void write_definitions(struct builder *builder);

#endif
