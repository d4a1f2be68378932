#include "mpi/group.h"

#include "libtrace/adapter.h"
#include "mpi/memory.h"
#include "mpi/world.h"

static struct handle_table groups;

/* The longest run that starts at `members`. */
static struct spool_rank_run run_at(const int *members, uint32_t left)
{
    struct spool_rank_run run = {members[0], 1, left > 1 ? members[1] - members[0] : 1};

    while (run.count < left && members[run.count] - members[run.count - 1] == run.stride)
        run.count++;
    return run;
}

static struct group *define(uint64_t identity, const int *members, uint32_t size)
{
    uint32_t runs = 0;

    for (uint32_t at = 0; at < size; runs++)
        at += run_at(members + at, size - at).count;

    struct group *group =
        memory_zeroed(sizeof *group + runs * (sizeof group->runs[0] + sizeof group->starts[0]));
    if (group == NULL)
        return NULL;
    group->id = tprof_new_id(TPROF_ID_GROUP);
    group->size = size;
    group->run_count = runs;
    group->starts = (uint32_t *)&group->runs[runs];
    for (uint32_t i = 0, at = 0; i < runs; at += group->runs[i++].count) {
        group->starts[i] = at;
        group->runs[i] = run_at(members + at, size - at);
    }
    table_add(&groups, &group->entry, identity);

    struct spool_group head = {identity, group->id, size};
    tprof_define(SPOOL_MPI_GROUP, &head, sizeof head, group->runs, runs * sizeof group->runs[0]);
    return group;
}

static const struct group *with_members(const int *members, uint32_t size)
{
    uint64_t identity = size;

    for (uint32_t i = 0; i < size; i++) {
        if (members[i] == MPI_UNDEFINED)
            return NULL;
        identity = spool_mix(identity, members[i]);
    }
    tables_lock();
    struct group *group = table_find(&groups, identity);
    if (group == NULL)
        group = define(identity, members, size);
    tables_unlock();
    return group;
}

const struct group *group_of(MPI_Group handle)
{
    int size = 0;

    real.Group_size(handle, &size);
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

    const struct group *group = with_members(members, size);
    memory_free(ranks);
    return group;
}
