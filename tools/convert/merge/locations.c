#include "tools/convert/merge/locations.h"

#include "common/base/sort.h"
#include "common/format/core.h"
#include "tools/convert/digest.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The system tree's node for ranks that were not recorded. */
#define UNKNOWN_HOST "unknown"
/* Digests of this many words in all stay in memory, so that they need not be read again. */
#define MAX_KEPT_WORDS ((size_t)4 << 20)

struct location_reader {
    struct merged_run *run;
    ARRAY(struct process) found; /* in the order of their folders */
    size_t kept_words;
    struct intern device_keys;
    ARRAY(OTF2_StringRef) device_names;
};

static OTF2_StringRef numbered(struct merged_run *run, const char *label, size_t number)
{
    char text[64];

    snprintf(text, sizeof text, "%s %zu", label, number);
    return define_string(&run->definitions, text);
}

/* A queue's `group` is for now its device's index in `device_names`. number_locations makes it a
 * real id, once the number of processes is known. */
static void name_queue(struct location_reader *reader, const struct spool_stream *header,
                       struct location *queue)
{
    struct definitions *definitions = &reader->run->definitions;
    uint64_t key[2] = {reader->found.count, header->owner};
    bool is_new;

    queue->group = intern(&reader->device_keys, key, sizeof key, &is_new);
    if (is_new)
        *ARRAY_ADD(reader->device_names) = define_string(definitions, header->name);
    queue->name = define_string(definitions, header->name + strlen(header->name) + 1);
}

static void add_location(struct location_reader *reader, struct process *process,
                         const struct spool_location *found)
{
    struct location location = {
        .stream = found->stream,
        .file = found->stream,
        .kind = found->header.kind,
        .events = found->events,
        .first_time = found->first_time,
        .last_time = found->last_time,
    };

    process->lost += found->header.lost;
    process->repairs += found->header.repairs;
    if (location.kind == SPOOL_SAMPLES) {
        location.stream = found->header.owner;
        *ARRAY_ADD(process->samples) = location;
        return;
    }
    if (location.kind == SPOOL_DEVICE)
        name_queue(reader, &found->header, &location);
    else
        location.name = found->header.name[0] != '\0'
                            ? define_string(&reader->run->definitions, found->header.name)
                            : OTF2_UNDEFINED_STRING;
    *ARRAY_ADD(process->locations) = location;
}

static bool read_process(struct location_reader *reader, const char *folder)
{
    struct process process = {0};
    struct records digest;
    struct record record;

    if (!digest_read(folder, &process.header, &digest))
        return false;
    for (size_t cursor = 0; records_next(&digest, &cursor, &record);)
        if (record.kind == SPOOL_LOCATION && record.size >= sizeof(struct spool_location))
            add_location(reader, &process, record.data);
    if (reader->kept_words + digest.words.count <= MAX_KEPT_WORDS) {
        reader->kept_words += digest.words.count;
        process.digest = digest;
    } else {
        records_free(&digest);
    }
    process.folder = xstrdup(folder);
    *ARRAY_ADD(reader->found) = process;
    return true;
}

static int by_slot_and_start(const void *left, const void *right)
{
    const struct process *p = left, *q = right;
    const struct spool_process *a = &p->header, *b = &q->header;

    if (a->slot != b->slot)
        return COMPARE(a->slot, b->slot);
    if (a->first.wall_ns != b->first.wall_ns)
        return COMPARE(a->first.wall_ns, b->first.wall_ns);
    return strcmp(p->folder, q->folder);
}

/* Puts each MPI rank at the index of its rank, and all other processes after the ranks. A rank that
 * was not recorded gets an empty process. */
static void order_processes(struct location_reader *reader)
{
    struct merged_run *run = reader->run;

    SORT(reader->found, by_slot_and_start);
    EACH (found, reader->found)
        if (found->header.world_size > run->world_size)
            run->world_size = found->header.world_size;
    while (run->processes.count < run->world_size)
        *ARRAY_ADD(run->processes) = (struct process){0};
    EACH (found, reader->found) {
        struct process process = *found;
        uint32_t rank = process.header.rank;

        if (rank < run->world_size && run->processes.items[rank].folder == NULL) {
            run->processes.items[rank] = process;
        } else {
            process.header.rank = SPOOL_NO_RANK;
            *ARRAY_ADD(run->processes) = process;
        }
    }
}

static void add_process_groups(struct merged_run *run)
{
    struct intern pids = {0};
    ARRAY(OTF2_LocationGroupRef) refs = {0};

    for (size_t i = 0; i < run->processes.count; i++) {
        struct process *process = &run->processes.items[i];
        const struct spool_identity *identity = &process->header.identity;

        process->ref = (OTF2_LocationGroupRef)i;
        process->host =
            1 + intern_text(&run->hosts, process->folder ? identity->host : UNKNOWN_HOST);
        if (process->locations.count == 0)
            *ARRAY_ADD(process->locations) =
                (struct location){.kind = SPOOL_THREAD, .name = OTF2_UNDEFINED_STRING};

        /* Only a parent that comes earlier can be named, because OTF2 wants a group to be defined
         * before it is referred to. */
        uint32_t own[2] = {process->host, identity->pid};
        uint32_t parent[2] = {process->host, identity->parent_pid}, found;
        bool has_parent = i >= run->world_size &&
                          intern_find(&pids, parent, sizeof parent, &found) && found < refs.count;

        *ARRAY_ADD(run->groups) =
            (struct location_group){numbered(run, i < run->world_size ? "MPI Rank" : "Process", i),
                                    OTF2_LOCATION_GROUP_TYPE_PROCESS, process->host,
                                    has_parent ? refs.items[found] : OTF2_UNDEFINED_LOCATION_GROUP};
        found = intern(&pids, own, sizeof own, NULL);
        *(found < refs.count ? &refs.items[found] : ARRAY_ADD(refs)) = process->ref;
    }
    intern_free(&pids);
    free(refs.items);
}

/* The id of a group's Nth location is N * groups + group: ViTE needs a main thread's id to be its
 * rank, and Pipit needs a process's threads to differ in the low 32 bits. */
static void number_locations(struct location_reader *reader)
{
    struct merged_run *run = reader->run;
    size_t processes = run->processes.count, total = processes + reader->device_names.count;
    uint64_t *used = xcalloc(total, sizeof *used);

    EACH (name, reader->device_names)
        *ARRAY_ADD(run->groups) =
            (struct location_group){.name = *name, .type = OTF2_LOCATION_GROUP_TYPE_ACCELERATOR};
    for (size_t i = 0; i < processes; i++) {
        struct process *process = &run->processes.items[i];

        for (size_t k = 0; k < process->locations.count; k++) {
            struct location *location = &process->locations.items[k];

            if (location->kind == SPOOL_DEVICE) {
                location->group += processes;
                run->groups.items[location->group].host = process->host;
                run->groups.items[location->group].creator = process->ref;
            } else {
                location->group = process->ref;
                if (k == 0)
                    location->name = define_string(&run->definitions, "Main thread");
                else if (location->name == OTF2_UNDEFINED_STRING)
                    location->name = numbered(run, "Thread", used[i]);
            }
            location->ref = used[location->group]++ * total + location->group;
        }
    }
    free(used);
}

size_t locations_read(struct merged_run *run, char *const *folders, size_t count)
{
    struct location_reader reader = {.run = run};
    size_t unreadable = 0;

    for (size_t i = 0; i < count; i++)
        unreadable += !read_process(&reader, folders[i]);
    if (reader.found.count > 0) {
        order_processes(&reader);
        add_process_groups(run);
        number_locations(&reader);
    }
    free(reader.found.items);
    free(reader.device_names.items);
    intern_free(&reader.device_keys);
    return unreadable;
}
