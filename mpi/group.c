#include "mpi/group.h"

#include "libtrace/adapter.h"
#include "mpi/memory.h"
#include "mpi/world.h"

struct remembered_group {
    struct table_entry entry;
    const struct group *group;
};

/* The first is keyed by identity, and the second by handle. */
static struct handle_table groups, remembered_groups;

/* The longest run that starts at `members`. */
static struct spool_rank_run run_at(const int *members, uint32_t left)
{
    struct spool_rank_run run = {members[0], 1, left > 1 ? members[1] - members[0] : 1};

    while (run.count < left && members[run.count] - members[run.count - 1] == run.stride)
        run.count++;
    return run;
}

static struct group *add(uint64_t identity, const int *members, uint32_t size)
{
    uint32_t runs = 0;

    for (uint32_t at = 0; at < size; runs++)
        at += run_at(members + at, size - at).count;

    struct group *group =
        memory_zeroed(sizeof *group + runs * (sizeof group->runs[0] + sizeof group->starts[0]));
    if (group == NULL)
        return NULL;
    group->size = size;
    group->run_count = runs;
    group->starts = (uint32_t *)&group->runs[runs];
    for (uint32_t i = 0, at = 0; i < runs; at += group->runs[i++].count) {
        group->starts[i] = at;
        group->runs[i] = run_at(members + at, size - at);
    }
    table_add(&groups, &group->entry, identity);
    return group;
}

static void define(struct group *group)
{
    group->inside = group;
    group->id = tprof_new_id(TPROF_ID_GROUP);

    struct spool_group head = {group->entry.key, group->id, group->size};
    tprof_define(SPOOL_MPI_GROUP, &head, sizeof head, group->runs,
                 group->run_count * sizeof group->runs[0]);
}

/* `inside` is used only if `is_whole` is false. */
static const struct group *with_members(const int *members, uint32_t size, bool is_whole,
                                        const struct group *inside)
{
    uint64_t identity = size;

    for (uint32_t i = 0; i < size; i++)
        identity = spool_mix(identity, members[i]);
    tables_lock();
    struct group *group = table_find(&groups, identity);
    if (group == NULL && (group = add(identity, members, size)) != NULL) {
        group->inside = inside;
        if (is_whole)
            define(group);
    }
    tables_unlock();
    return group;
}

const struct group *group_of_first(MPI_Group handle, int size)
{
    int *ranks = memory_resize(NULL, 2 * sizeof *ranks * size);
    if (ranks == NULL)
        return NULL;
    int *members = ranks + size;
    for (int i = 0; i < size; i++)
        ranks[i] = members[i] = i;
    /* Open MPI searches the whole world for each rank, so the world's own group is not
     * translated. */
    if (size > 0 && handle != world.group)
        real.Group_translate_ranks(handle, size, ranks, world.group, members);

    int count = 0;
    for (int i = 0; i < size; i++) {
        if (members[i] != MPI_UNDEFINED)
            ranks[count++] = members[i];
        else
            members[i] = (int)SPOOL_MPI_NONE;
    }
    const struct group *group =
        count > 0 || size == 0 ? with_members(ranks, count, true, NULL) : NULL;
    if (count < size)
        group = with_members(members, size, false, group);
    memory_free(ranks);
    return group;
}

const struct group *group_of(MPI_Group handle)
{
    int size = 0;

    real.Group_size(handle, &size);
    return group_of_first(handle, size);
}

const struct group *group_remembered(MPI_Group handle)
{
    tables_lock();
    const struct remembered_group *known = table_find(&remembered_groups, KEY(handle));
    const struct group *group = known != NULL ? known->group : NULL;
    tables_unlock();
    if (group != NULL || (group = group_of(handle)) == NULL)
        return group;

    /* Another thread may have added the handle meanwhile. */
    tables_lock();
    struct remembered_group *added =
        table_find(&remembered_groups, KEY(handle)) == NULL ? memory_zeroed(sizeof *added) : NULL;
    if (added != NULL) {
        added->group = group;
        table_add(&remembered_groups, &added->entry, KEY(handle));
    }
    tables_unlock();
    return group;
}

void group_forget(const MPI_Group *handle)
{
    if (world.is_tracked && handle != NULL)
        memory_free(table_take_locking(&remembered_groups, KEY(*handle)));
}
