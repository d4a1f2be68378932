#include "test/tprof/building.h"

#include <assert.h>

static uint32_t string(struct builder *builder, const char *text)
{
    return intern_text(&builder->strings, text);
}

static struct built_thread *current(const struct builder *builder)
{
    return &builder->threads.items[builder->threads.count - 1];
}

static OTF2_FlushType always_flush(void *data, OTF2_FileType type, OTF2_LocationRef location,
                                   void *caller, bool final)
{
    (void)data, (void)type, (void)location, (void)caller, (void) final;
    return OTF2_FLUSH;
}

struct builder *build_open(const char *folder, uint32_t ranks, struct build_options options)
{
    static const OTF2_FlushCallbacks FLUSH = {always_flush, NULL};
    struct builder *builder = xcalloc(1, sizeof *builder);

    builder->options = options;
    builder->ranks = ranks;
    builder->attributes = OTF2_AttributeList_New();
    builder->archive = OTF2_Archive_Open(folder, options.name ?: "traces", OTF2_FILEMODE_WRITE,
                                         CHUNK, CHUNK, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    check(OTF2_Archive_SetFlushCallbacks(builder->archive, &FLUSH, NULL));
    check(OTF2_Archive_SetSerialCollectiveCallbacks(builder->archive));
    check(OTF2_Archive_OpenEvtFiles(builder->archive));
    check(OTF2_Archive_OpenDefFiles(builder->archive));
    string(builder, "");
    if (!options.foreign)
        build_archive_property(builder, "TPROF::FORMAT", "1");
    if (!options.without_mpi)
        build_comm(builder, NULL, ranks);
    return builder;
}

static void end_thread(struct builder *builder)
{
    if (builder->events == NULL)
        return;

    uint64_t id = location_id(builder, current(builder)->rank, current(builder)->thread);

    check(OTF2_EvtWriter_GetNumberOfEvents(builder->events, &current(builder)->events));
    check(OTF2_Archive_CloseEvtWriter(builder->archive, builder->events));
    check(OTF2_Archive_CloseDefWriter(builder->archive,
                                      OTF2_Archive_GetDefWriter(builder->archive, id)));
    builder->stack.count = 0;
}

OTF2_EvtWriter *build_thread(struct builder *builder, uint32_t rank, uint32_t thread)
{
    end_thread(builder);
    *ARRAY_ADD(builder->threads) = (struct built_thread){rank, thread, 0};
    return builder->events =
               OTF2_Archive_GetEvtWriter(builder->archive, location_id(builder, rank, thread));
}

uint64_t build_time(struct builder *builder, uint64_t time)
{
    if (time > builder->end)
        builder->end = time;
    return builder->options.offset + time;
}

OTF2_RegionRef build_function(struct builder *builder, const char *name, const char *file,
                              uint32_t line)
{
    struct built_region region = {string(builder, name), string(builder, file), line};

    *ARRAY_ADD(builder->regions) = region;
    return region_id(builder, builder->regions.count - 1);
}

OTF2_RegionRef build_region(struct builder *builder, const char *name)
{
    uint32_t index = intern_text(&builder->names, name);

    if (index == builder->named.count)
        *ARRAY_ADD(builder->named) = build_function(builder, name, "", 0);
    return builder->named.items[index];
}

OTF2_CommRef build_comm(struct builder *builder, const uint32_t *ranks, uint32_t count)
{
    struct built_comm comm = {false, count, xcalloc(count, sizeof(uint64_t)), 0};

    for (uint32_t i = 0; i < count; i++)
        comm.members[i] = ranks != NULL ? ranks[i] : i;
    *ARRAY_ADD(builder->comms) = comm;
    return builder->comms.count - 1;
}

void build_comm_uses(struct builder *builder, OTF2_CommRef comm, uint32_t rows)
{
    builder->comms.items[comm].rows = rows;
}

OTF2_CommRef build_team(struct builder *builder, uint32_t threads)
{
    OTF2_CommRef id = build_comm(builder, NULL, threads);

    builder->comms.items[id].is_team = true;
    for (uint32_t i = 0; i < threads; i++)
        builder->comms.items[id].members[i] = location_id(builder, current(builder)->rank, i);
    return id;
}

void build_calls(struct builder *builder, uint64_t calls)
{
    check(OTF2_AttributeList_AddUint64(builder->attributes, CALLS_ATTRIBUTE, calls));
}

void build_site(struct builder *builder, const char *file, uint32_t line)
{
    uint32_t key[] = {string(builder, file), line};

    check(OTF2_AttributeList_AddSourceCodeLocationRef(
        builder->attributes, SITE_ATTRIBUTE, intern(&builder->sites, key, sizeof key, NULL)));
}

void build_enter_region(struct builder *builder, uint64_t time, OTF2_RegionRef region)
{
    *ARRAY_ADD(builder->stack) = region;
    check(OTF2_EvtWriter_Enter(builder->events, builder->attributes, build_time(builder, time),
                               region));
}

void build_enter(struct builder *builder, uint64_t time, const char *name)
{
    build_enter_region(builder, time, build_region(builder, name));
}

void build_leave(struct builder *builder, uint64_t time)
{
    assert(builder->stack.count > 0);
    check(OTF2_EvtWriter_Leave(builder->events, NULL, build_time(builder, time),
                               builder->stack.items[--builder->stack.count]));
}

void build_call(struct builder *builder, uint64_t from, uint64_t to, const char *name)
{
    build_enter(builder, from, name);
    build_leave(builder, to);
}

uint32_t build_peer(const struct builder *builder, OTF2_CommRef comm, uint32_t rank)
{
    for (uint32_t i = 0; builder->options.foreign && i < builder->comms.items[comm].count; i++)
        if (builder->comms.items[comm].members[i] == rank)
            return i;
    return rank;
}

void build_send(struct builder *builder, uint64_t from, uint64_t to, struct message message)
{
    build_enter(builder, from, "MPI_Send");
    check(OTF2_EvtWriter_MpiSend(builder->events, NULL, build_time(builder, from),
                                 build_peer(builder, message.comm, message.peer), message.comm,
                                 message.tag, message.bytes));
    build_leave(builder, to);
}

void build_recv(struct builder *builder, uint64_t from, uint64_t to, struct message message)
{
    build_enter(builder, from, "MPI_Recv");
    check(OTF2_EvtWriter_MpiRecv(builder->events, NULL, build_time(builder, to),
                                 build_peer(builder, message.comm, message.peer), message.comm,
                                 message.tag, message.bytes));
    build_leave(builder, to);
}

void build_collective(struct builder *builder, uint64_t from, uint64_t to, OTF2_CollectiveOp op,
                      OTF2_CommRef comm, uint32_t root)
{
    static const char *const NAMES[] = {[OTF2_COLLECTIVE_OP_BARRIER] = "MPI_Barrier",
                                        [OTF2_COLLECTIVE_OP_BCAST] = "MPI_Bcast",
                                        [OTF2_COLLECTIVE_OP_ALLREDUCE] = "MPI_Allreduce",
                                        [OTF2_COLLECTIVE_OP_REDUCE] = "MPI_Reduce"};
    bool rooted = op == OTF2_COLLECTIVE_OP_BCAST || op == OTF2_COLLECTIVE_OP_REDUCE;

    assert(op < COUNT_OF(NAMES) && NAMES[op] != NULL);
    build_enter(builder, from, NAMES[op]);
    check(OTF2_EvtWriter_MpiCollectiveBegin(builder->events, NULL, build_time(builder, from)));
    check(OTF2_EvtWriter_MpiCollectiveEnd(
        builder->events, NULL, build_time(builder, to), op, comm,
        rooted ? build_peer(builder, comm, root) : OTF2_COLLECTIVE_ROOT_NONE, 0, 0));
    build_leave(builder, to);
}

void build_counter(struct builder *builder, uint64_t time, uint64_t value)
{
    builder->has_counter = true;
    check(OTF2_EvtWriter_Metric(builder->events, NULL, build_time(builder, time), 0, 1,
                                (OTF2_Type[]){OTF2_TYPE_UINT64},
                                (OTF2_MetricValue[]){{.unsigned_int = value}}));
}

void build_sample(struct builder *builder, uint64_t time, const char *const *names)
{
    uint32_t context = UNDEFINED, depth = 0;

    for (; names[depth] != NULL; depth++) {
        uint32_t key[] = {build_region(builder, names[depth]), context};

        context = intern(&builder->contexts, key, sizeof key, NULL);
    }
    check(OTF2_EvtWriter_CallingContextSample(builder->events, NULL, build_time(builder, time),
                                              context, depth + 1, 0));
}

void build_archive_property(struct builder *builder, const char *name, const char *value)
{
    check(OTF2_Archive_SetProperty(builder->archive, name, value, true));
}

static void add_property(struct builder *builder, bool of_thread, const char *name,
                         const char *value)
{
    const struct built_thread *at = current(builder);
    struct built_property property = {
        of_thread,
        of_thread ? location_id(builder, at->rank, at->thread) : at->rank,
        string(builder, name),
        *value == '@' ? OTF2_TYPE_REGION : OTF2_TYPE_STRING,
        {.uint32 = *value == '@' ? build_region(builder, value + 1) : string(builder, value)}};

    *ARRAY_ADD(builder->properties) = property;
}

void build_rank_property(struct builder *builder, const char *name, const char *value)
{
    add_property(builder, false, name, value);
}

void build_thread_property(struct builder *builder, const char *name, const char *value)
{
    add_property(builder, true, name, value);
}

void build_close(struct builder *builder)
{
    struct intern *const tables[] = {&builder->strings, &builder->names, &builder->sites,
                                     &builder->contexts};

    end_thread(builder);
    check(OTF2_Archive_CloseEvtFiles(builder->archive));
    check(OTF2_Archive_CloseDefFiles(builder->archive));

    write_definitions(builder);
    check(OTF2_Archive_Close(builder->archive));
    OTF2_AttributeList_Delete(builder->attributes);
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        intern_free(tables[i]);
    free(builder->named.items);
    free(builder->stack.items);
    free(builder->regions.items);
    free(builder->threads.items);
    free(builder->comms.items);
    free(builder->properties.items);
    free(builder);
}
