#include "tools/convert/families/mpi/groups.h"

static const struct spool_rank_run *runs_of(const struct record *record, size_t *count)
{
    *count = (record->size - sizeof(struct spool_group)) / sizeof(struct spool_rank_run);
    return (const void *)((const struct spool_group *)record->data + 1);
}

const struct spool_group *group_checked(const struct record *record, uint32_t world_size)
{
    const struct spool_group *group = RECORD_AS(record, struct spool_group);
    uint64_t size = 0;
    size_t count;

    if (group == NULL || group->size > world_size)
        return NULL;
    for (const struct spool_rank_run *run = runs_of(record, &count); count > 0; run++, count--) {
        int64_t last = run->first + ((int64_t)run->count - 1) * run->stride;

        if (run->first >= world_size || last < 0 || last >= world_size)
            return NULL;
        size += run->count;
    }
    return size == group->size ? group : NULL;
}

uint64_t *group_members(const struct record *record)
{
    const struct spool_group *group = record->data;
    uint64_t *members = xcalloc(group->size + 1, sizeof *members), *next = members;
    size_t count;

    for (const struct spool_rank_run *run = runs_of(record, &count); count > 0; run++, count--)
        for (int64_t i = 0; i < run->count; i++)
            *next++ = run->first + i * run->stride;
    return members;
}
