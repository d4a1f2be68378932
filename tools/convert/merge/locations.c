#include "tools/convert/merge/locations.h"

#include "common/format/core.h"
#include "tools/convert/digest.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The system tree's node for ranks that were not recorded. */
#define UNKNOWN_HOST "unknown"

struct roster {
    struct assembly *assembly;
    ARRAY(struct process) found;
    struct intern device_keys;
    ARRAY(OTF2_StringRef) device_names;
};

static OTF2_StringRef numbered(struct assembly *assembly, const char *label, size_t number)
{
    char text[64];

    snprintf(text, sizeof text, "%s %zu", label, number);
    return define_string(&assembly->definitions, text);
}

/* Until the processes have their ids, a queue's `group` is its device's place in the roster. */
static void name_queue(struct roster *roster, const struct spool_stream *header,
                       struct location *queue)
{
    struct definitions *definitions = &roster->assembly->definitions;
    uint64_t key[2] = {roster->found.count, header->owner};
    bool is_new;

    queue->group = intern(&roster->device_keys, key, sizeof key, &is_new);
    if (is_new)
        *ARRAY_ADD(roster->device_names) = define_string(definitions, header->name);
    queue->name = define_string(definitions, header->name + strlen(header->name) + 1);
}

static void add_location(struct roster *roster, struct process *process,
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
        name_queue(roster, &found->header, &location);
    *ARRAY_ADD(process->locations) = location;
}

static bool read_process(struct roster *roster, const char *folder)
{
    struct process process = {0};
    struct records digest;
    struct record record;

    if (!digest_read(folder, &process.header, &digest))
        return false;
    for (size_t cursor = 0; records_next(&digest, &cursor, &record);)
        if (record.kind == SPOOL_LOCATION && record.size >= sizeof(struct spool_location))
            add_location(roster, &process, record.data);
    records_free(&digest);
    process.folder = xstrdup(folder);
    *ARRAY_ADD(roster->found) = process;
    return true;
}

static int by_slot_and_start(const void *left, const void *right)
{
    const struct process *p = left, *q = right;
    const struct spool_process *a = &p->header, *b = &q->header;

    if (a->slot != b->slot)
        return a->slot < b->slot ? -1 : 1;
    if (a->first.wall_ns != b->first.wall_ns)
        return a->first.wall_ns < b->first.wall_ns ? -1 : 1;
    return strcmp(p->folder, q->folder);
}

static void seat_processes(struct roster *roster)
{
    struct assembly *assembly = roster->assembly;

    qsort(roster->found.items, roster->found.count, sizeof(struct process), by_slot_and_start);
    for (size_t i = 0; i < roster->found.count; i++)
        if (roster->found.items[i].header.world_size > assembly->world_size)
            assembly->world_size = roster->found.items[i].header.world_size;
    while (assembly->processes.count < assembly->world_size)
        *ARRAY_ADD(assembly->processes) = (struct process){0};
    for (size_t i = 0; i < roster->found.count; i++) {
        struct process process = roster->found.items[i];
        uint32_t rank = process.header.rank;

        if (rank < assembly->world_size && assembly->processes.items[rank].folder == NULL) {
            assembly->processes.items[rank] = process;
        } else {
            process.header.rank = SPOOL_NO_RANK;
            *ARRAY_ADD(assembly->processes) = process;
        }
    }
}

static void add_process_groups(struct assembly *assembly)
{
    struct intern pids = {0};
    ARRAY(OTF2_LocationGroupRef) refs = {0};

    for (size_t i = 0; i < assembly->processes.count; i++) {
        struct process *process = &assembly->processes.items[i];
        const struct spool_identity *identity = &process->header.identity;

        process->ref = (OTF2_LocationGroupRef)i;
        process->host =
            1 + intern_text(&assembly->hosts, process->folder ? identity->host : UNKNOWN_HOST);
        if (process->locations.count == 0)
            *ARRAY_ADD(process->locations) = (struct location){.kind = SPOOL_THREAD};

        /* Only a parent that comes earlier can be named: nothing is used before it is defined. */
        uint32_t own[2] = {process->host, identity->pid};
        uint32_t parent[2] = {process->host, identity->parent_pid}, found;
        bool has_parent = i >= assembly->world_size &&
                          intern_find(&pids, parent, sizeof parent, &found) && found < refs.count;

        *ARRAY_ADD(assembly->groups) = (struct location_group){
            numbered(assembly, i < assembly->world_size ? "MPI Rank" : "Process", i),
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
static void number_locations(struct roster *roster)
{
    struct assembly *assembly = roster->assembly;
    size_t processes = assembly->processes.count, total = processes + roster->device_names.count;
    uint64_t *used = xcalloc(total, sizeof *used);

    for (size_t i = 0; i < roster->device_names.count; i++)
        *ARRAY_ADD(assembly->groups) = (struct location_group){
            .name = roster->device_names.items[i], .type = OTF2_LOCATION_GROUP_TYPE_ACCELERATOR};
    for (size_t i = 0; i < processes; i++) {
        struct process *process = &assembly->processes.items[i];

        for (size_t k = 0; k < process->locations.count; k++) {
            struct location *location = &process->locations.items[k];

            if (location->kind == SPOOL_DEVICE) {
                location->group += processes;
                assembly->groups.items[location->group].host = process->host;
                assembly->groups.items[location->group].creator = process->ref;
            } else {
                location->group = process->ref;
                location->name = k > 0 ? numbered(assembly, "Thread", used[i])
                                       : define_string(&assembly->definitions, "Main thread");
            }
            location->ref = used[location->group]++ * total + location->group;
        }
    }
    free(used);
}

size_t roster_read(struct assembly *assembly, char *const *folders, size_t count)
{
    struct roster roster = {.assembly = assembly};
    size_t unreadable = 0;

    for (size_t i = 0; i < count; i++)
        unreadable += !read_process(&roster, folders[i]);
    if (roster.found.count > 0) {
        seat_processes(&roster);
        add_process_groups(assembly);
        number_locations(&roster);
    }
    free(roster.found.items);
    free(roster.device_names.items);
    intern_free(&roster.device_keys);
    return unreadable;
}
