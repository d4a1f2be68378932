/* Numbers an archive's ranks, other processes, threads and hosts. */
#include "tools/tprof/reader/reader.h"

#include <string.h>

/* The group that lists the locations of a paradigm, or NULL. */
static const struct raw_group *world_of(const struct reader *reader, OTF2_Paradigm paradigm)
{
    EACH (group, reader->groups)
        if (group->type == OTF2_GROUP_TYPE_COMM_LOCATIONS && group->paradigm == paradigm)
            return group;
    return NULL;
}

/* The raw process that a location belongs to; a device belongs to its creator. */
static uint32_t owner_of(struct trace *trace, uint32_t group_id)
{
    struct reader *reader = trace->reader;

    if (claim_id(trace, ID_PROCESS, group_id))
        *ARRAY_ADD(reader->raw_processes) = (struct raw_process){group_id, NONE, NONE, "", false};

    uint32_t index = index_of(trace, ID_PROCESS, group_id);
    const struct raw_process *raw = &reader->raw_processes.items[index];
    uint32_t creator = index_of(trace, ID_PROCESS, raw->creator);

    return raw->is_device && creator != NONE ? creator : index;
}

struct numbering {
    struct trace *trace;
    uint32_t *process_of; /* for each raw process */
    struct map hosts;     /* from node to host */
};

/* `raw` is NONE for a rank that the archive says nothing about. */
static void add_process(struct numbering *numbering, uint32_t raw, bool is_rank)
{
    struct trace *trace = numbering->trace;
    struct process process = {
        .rank = trace->processes.count, .is_rank = is_rank, .host = NONE, .parent = NONE};

    if (raw != NONE) {
        const struct raw_process *source = &trace->reader->raw_processes.items[raw];
        uint32_t node = index_of(trace, ID_NODE, source->node);

        numbering->process_of[raw] = process.rank;
        process.parent = source->creator;
        process.host = node != NONE ? map_number(&numbering->hosts, node) : NONE;
        if (process.host == trace->hosts.count)
            *ARRAY_ADD(trace->hosts) = trace->reader->nodes.items[node];
    }
    *ARRAY_ADD(trace->processes) = process;
    trace->rank_count += is_rank;
}

static void add_mpi_ranks(struct numbering *numbering, const struct raw_group *world)
{
    struct trace *trace = numbering->trace;

    for (uint32_t rank = 0; rank < world->group.size; rank++) {
        uint32_t index = index_of(trace, ID_LOCATION, world->members[rank]);
        struct location *main = index != NONE ? &trace->locations.items[index] : NULL;
        bool is_new = main != NULL && numbering->process_of[main->process] == NONE;

        add_process(numbering, is_new ? main->process : NONE, true);
        if (is_new)
            main->thread = 0;
    }
}

static int by_raw_id(const void *left, const void *right, void *context)
{
    const struct raw_process *raw = context;

    return COMPARE(raw[*(const uint32_t *)left].id, raw[*(const uint32_t *)right].id);
}

static void add_other_processes(struct numbering *numbering)
{
    struct trace *trace = numbering->trace;
    const struct raw_process *raw = trace->reader->raw_processes.items;
    ARRAY(uint32_t) owners = {0};

    EACH (location, trace->locations)
        if (location->kind != LOCATION_METRIC)
            *ARRAY_ADD(owners) = location->process;
    SORT_WITH(owners, by_raw_id, raw);
    EACH (owner, owners)
        if (!trace->has_mpi && numbering->process_of[*owner] == NONE && raw[*owner].creator == NONE)
            add_process(numbering, *owner, true);
    EACH (owner, owners)
        if (numbering->process_of[*owner] == NONE)
            add_process(numbering, *owner, false);
    EACH (location, trace->locations)
        if (numbering->process_of[location->process] == NONE)
            add_process(numbering, location->process, false);
    free(owners.items);
}

static int by_place(const void *left, const void *right)
{
    const struct location *a = left, *b = right;

    return COMPARE(a->process, b->process) ?: COMPARE(a->thread, b->thread) ?:
           COMPARE(a->kind, b->kind) ?: COMPARE(a->id, b->id);
}

static void order_locations(struct trace *trace, const uint32_t *process_of)
{
    EACH (location, trace->locations)
        location->rank = location->process = process_of[location->process];
    SORT(trace->locations, by_place);
    trace->reader->ids[ID_LOCATION].dense = 0;
    for (uint32_t i = 0; i < trace->locations.count; i++) {
        struct location *location = &trace->locations.items[i];
        struct process *process = &trace->processes.items[location->process];

        if (process->end == 0)
            process->first = i;
        process->end = i + 1;
        location->thread = i - process->first;
        map_set(&trace->reader->ids[ID_LOCATION].others, location->id, i);
    }
}

/* From here on a location group's id leads to its process. */
static void renumber_groups(struct trace *trace, const uint32_t *process_of)
{
    struct reader *reader = trace->reader;

    map_free(&reader->ids[ID_PROCESS].others);
    reader->ids[ID_PROCESS].dense = 0;
    for (size_t i = 0; i < reader->raw_processes.count; i++)
        if (process_of[i] != NONE)
            map_set(&reader->ids[ID_PROCESS].others, reader->raw_processes.items[i].id,
                    process_of[i]);
    EACH (process, trace->processes)
        process->parent =
            process->parent != NONE ? index_of(trace, ID_PROCESS, process->parent) : NONE;
}

/* A member that does not exist becomes NONE. */
static void resolve_members(struct trace *trace)
{
    const struct raw_group *worlds[UINT8_MAX + 1];

    for (size_t paradigm = 0; paradigm < COUNT_OF(worlds); paradigm++)
        worlds[paradigm] = world_of(trace->reader, paradigm);
    EACH (raw, trace->reader->groups) {
        const struct raw_group *world = worlds[raw->paradigm];
        uint32_t *members = raw->group.members = xcalloc(raw->group.size, sizeof *members);

        for (uint32_t i = 0; i < raw->group.size; i++) {
            uint64_t member = raw == world ? i : raw->members[i];

            if (world == NULL || member >= world->group.size)
                members[i] = NONE;
            else if (raw->paradigm == OTF2_PARADIGM_MPI)
                members[i] = member;
            else
                members[i] = index_of(trace, ID_LOCATION, world->members[member]);
        }
    }
}

void number_processes(struct trace *trace)
{
    const struct raw_group *world = world_of(trace->reader, OTF2_PARADIGM_MPI);

    EACH (location, trace->locations) {
        uint32_t group_id = location->process;

        location->process = owner_of(trace, group_id);
        location->thread = NONE;

        const struct raw_process *group =
            &trace->reader->raw_processes.items[index_of(trace, ID_PROCESS, group_id)];

        location->device = group->is_device ? group->name : "";
        location->device_id = group->is_device ? group_id : NONE;
    }

    size_t count = trace->reader->raw_processes.count;
    struct numbering numbering = {.trace = trace, .process_of = xcalloc(count, sizeof(uint32_t))};

    memset(numbering.process_of, 0xff, count * sizeof(uint32_t));
    trace->has_mpi = world != NULL && world->group.size > 0;
    if (world != NULL)
        add_mpi_ranks(&numbering, world);
    add_other_processes(&numbering);
    order_locations(trace, numbering.process_of);
    renumber_groups(trace, numbering.process_of);
    resolve_members(trace);
    map_free(&numbering.hosts);
    free(numbering.process_of);
}
