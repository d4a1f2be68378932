#include "tools/convert/families/mpi/final_merge.h"

#include "common/base/libraries.h"
#include "common/base/sort.h"
#include "common/format/names.h"
#include "tools/convert/families/mpi/final_records.h"
#include "tools/convert/families/samples/frames.h"

#include <inttypes.h>

#define UNDEFINED OTF2_UNDEFINED_UINT32
#define NUMBER " %" PRIu32

/* A lane between two ranks. */
struct balance_key {
    uint32_t comm, sender, receiver, tag_class;
};

/* What was sent on it, less what was received. */
struct balance {
    uint64_t count, tags;
    uint32_t last_tag;
};

struct writer {
    struct merged_run *run;
    uint64_t origin;
    struct frames frames;
    bool *is_counted;  /* by rank */
    struct map in_use; /* the communicators with a collective or a meeting that has not ended */
    struct intern balance_index;
    ARRAY(struct balance) balances;
};

void final_merge_read(struct final_merge *merge, const struct process *process,
                      const struct records *digest)
{
    struct record record;

    for (size_t cursor = 0; records_next(digest, &cursor, &record);) {
        if (record.kind < SPOOL_MPI_FINAL_THREAD || record.kind > SPOOL_MPI_FINAL_COUNTS)
            continue;
        ARRAY_RESERVE(merge->ranks, (size_t)process->ref + 1);
        if (merge->ranks.count <= process->ref)
            merge->ranks.count = (size_t)process->ref + 1;
        records_add(&merge->ranks.items[process->ref], record.kind, record.data, record.size, NULL,
                    0);
    }
}

static uint64_t microseconds(double ticks, const struct clock *clock)
{
    double count = 1e6 * ticks / clock->ticks_per_second;

    return count > 0 && count < 0x1p62 ? (uint64_t)count : 0;
}

static uint64_t moment(const struct writer *writer, const struct clock *clock, uint64_t time)
{
    return microseconds((double)(int64_t)(clock_correct(clock, time) - writer->origin),
                        writer->run->clocks.items);
}

/* If a library made the call, the samples say more. */
static void add_blocked_function(struct writer *writer, const struct process *process,
                                 const struct location *location, uint64_t return_address)
{
    struct merged_run *run = writer->run;
    uint64_t address = return_address;
    uint32_t module = process_module(process, &address);

    if (module >= symbols_module_count(run->symbols) ||
        library_kind_of(symbols_path(run->symbols, module)) != LIBRARY_NONE)
        return;

    uint32_t frame = frames_id(&writer->frames, process, return_address - 1);
    size_t innermost = frames_function_count(&writer->frames, frame) - 1;

    merged_run_typed_property(run, process, location, PROPERTY_LAST_FUNCTION, OTF2_TYPE_REGION,
                              frames_get(&writer->frames, frame)->functions[innermost].region);
}

static void add_thread(struct writer *writer, const struct process *process,
                       const struct final_thread *thread)
{
    struct merged_run *run = writer->run;
    const struct location *location = process_location(process, thread->stream);
    const struct clock *clock = &run->clocks.items[process->clock];
    uint32_t call = process_mapped(process, OTF2_MAPPING_REGION, thread->region);
    uint32_t site = process_mapped(process, OTF2_MAPPING_SOURCE_CODE_LOCATION, thread->region);

    if (location == NULL)
        return;

    char *text =
        xasprintf("%" PRIu32 " %" PRIu64 " %" PRIu64 " %" PRIu64 NUMBER, thread->state,
                  moment(writer, clock, thread->since), moment(writer, clock, thread->seen),
                  microseconds((double)thread->longest, clock), thread->is_shared);

    merged_run_typed_property(run, process, location, PROPERTY_STANDING, OTF2_TYPE_STRING,
                              define_string(&run->definitions, text));
    free(text);
    if (thread->blocked_at != 0)
        add_blocked_function(writer, process, location, thread->blocked_at);
    if (call != UNDEFINED)
        merged_run_typed_property(run, process, location, PROPERTY_STANDING_CALL, OTF2_TYPE_REGION,
                                  call);
    if (site != UNDEFINED)
        merged_run_typed_property(run, process, location, PROPERTY_STANDING_SITE,
                                  OTF2_TYPE_SOURCE_CODE_LOCATION, site);
}

static void add_operation(struct writer *writer, const struct process *process,
                          const struct final_operation *operation)
{
    const struct spool_awaited *what = &operation->what;
    const struct location *waiter = process_location(process, operation->waiter);
    uint32_t comm = process_mapped(process, OTF2_MAPPING_COMM, what->comm);

    if (what->kind >= OPERATION_COLLECTIVE && comm != UNDEFINED)
        map_set(&writer->in_use, comm, 0);
    merged_run_property(writer->run, process, PROPERTY_STANDING_OPERATION,
                        "%" PRIu32 NUMBER NUMBER NUMBER NUMBER NUMBER, what->kind,
                        waiter != NULL ? (uint32_t)(waiter - process->locations.items) : UNDEFINED,
                        comm, what->peer, what->tag, operation->collective);
}

static void add_lane(struct writer *writer, const struct process *process,
                     const struct final_lane *lane)
{
    bool is_send = lane->lane.side == SPOOL_UNRECORDED_SENDS, is_new;
    uint32_t peer = lane->lane.peer;
    struct balance_key key = {process_mapped(process, OTF2_MAPPING_COMM, lane->lane.comm),
                              is_send ? process->ref : peer, is_send ? peer : process->ref,
                              lane->lane.tag_class};

    if (key.comm == UNDEFINED || peer >= writer->run->world_size)
        return;

    uint32_t index = intern(&writer->balance_index, &key, sizeof key, &is_new);

    if (is_new)
        *ARRAY_ADD(writer->balances) = (struct balance){.last_tag = SPOOL_MPI_NONE};

    struct balance *balance = &writer->balances.items[index];

    balance->count += is_send ? lane->count : -lane->count;
    balance->tags += is_send ? lane->tags : -lane->tags;
    if (is_send)
        balance->last_tag = lane->last_tag;
}

static void add_rank(struct writer *writer, const struct process *process,
                     const struct records *records)
{
    struct record record;

    for (size_t cursor = 0; records_next(records, &cursor, &record);) {
        if (record.kind == SPOOL_MPI_FINAL_THREAD && RECORD_AS(&record, struct final_thread))
            add_thread(writer, process, record.data);
        else if (record.kind == SPOOL_MPI_FINAL_OPERATION &&
                 RECORD_AS(&record, struct final_operation))
            add_operation(writer, process, record.data);
        else if (record.kind == SPOOL_MPI_FINAL_LANE && RECORD_AS(&record, struct final_lane))
            add_lane(writer, process, record.data);
        else if (record.kind == SPOOL_MPI_FINAL_COUNTS)
            writer->is_counted[process->ref] = true;
    }
    if (writer->is_counted[process->ref])
        merged_run_property(writer->run, process, PROPERTY_STANDING_COUNTED, "true");
    if (process->header.state == SPOOL_DIED && process->header.exit_status < 0)
        merged_run_property(writer->run, process, PROPERTY_STANDING_SIGNAL, "%" PRId64,
                            -(int64_t)process->header.exit_status);
}

static void add_reached(const struct writer *writer, const struct process *process,
                        const struct records *records)
{
    struct record record;

    for (size_t cursor = 0; records_next(records, &cursor, &record);) {
        const struct final_reached *reached = RECORD_AS(&record, struct final_reached);

        if (record.kind != SPOOL_MPI_FINAL_REACHED || reached == NULL)
            continue;

        uint32_t comm = process_mapped(process, OTF2_MAPPING_COMM, reached->comm);

        if (reached->comm == SPOOL_MPI_NONE || map_get(&writer->in_use, comm) != MAP_ABSENT)
            merged_run_property(writer->run, process, PROPERTY_STANDING_REACHED,
                                "%" PRIu32 NUMBER NUMBER NUMBER NUMBER, comm,
                                reached->is_of_meetings, reached->count, reached->is_stale,
                                reached->history);
    }
}

/* The tag is known if all of the messages have the same, and that is small or the latest. */
static uint32_t tag_of(const struct balance *balance, uint32_t tag_class)
{
    if (balance->tags == 0)
        return tag_class;
    return balance->tags == balance->count * tag_hash(balance->last_tag) ? balance->last_tag
                                                                         : SPOOL_MPI_NONE;
}

static void add_unreceived(const struct writer *writer)
{
    for (uint32_t i = 0; i < writer->balances.count; i++) {
        const struct balance_key *key = intern_key(&writer->balance_index, i);
        const struct balance *balance = &writer->balances.items[i];

        if ((int64_t)balance->count > 0 && writer->is_counted[key->sender] &&
            writer->is_counted[key->receiver])
            merged_run_property(writer->run, &writer->run->processes.items[key->receiver],
                                PROPERTY_STANDING_UNRECEIVED,
                                "%" PRIu32 NUMBER NUMBER NUMBER " %" PRIu64, key->comm, key->sender,
                                key->tag_class, tag_of(balance, key->tag_class), balance->count);
    }
}

void final_merge_end(struct final_merge *merge, struct merged_run *run)
{
    struct writer writer = {run, INT64_MAX, .is_counted = xcalloc(run->world_size, sizeof(bool))};
    size_t count = merge->ranks.count < run->world_size ? merge->ranks.count : run->world_size;

    frames_begin(&writer.frames, run);
    EACH (clock, run->clocks)
        if ((int64_t)clock_correct(clock, clock->first.time) < (int64_t)writer.origin)
            writer.origin = clock_correct(clock, clock->first.time);
    for (size_t rank = 0; rank < count; rank++)
        add_rank(&writer, &run->processes.items[rank], &merge->ranks.items[rank]);
    for (size_t rank = 0; rank < count; rank++)
        add_reached(&writer, &run->processes.items[rank], &merge->ranks.items[rank]);
    add_unreceived(&writer);
    EACH (records, merge->ranks)
        records_free(records);
    free(merge->ranks.items);
    frames_free(&writer.frames);
    free(writer.is_counted);
    map_free(&writer.in_use);
    intern_free(&writer.balance_index);
    free(writer.balances.items);
}
