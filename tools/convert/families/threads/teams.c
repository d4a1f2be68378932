#include "tools/convert/families/threads/teams.h"

#include "common/base/sort.h"

#include <stdlib.h>

#define VACANT UINT32_MAX

/* Which thread has each of OpenMP's thread numbers. It changes from one instance to the next. */
struct team_slots {
    uint32_t threads[THREADS_MAX_TEAM];
    uint32_t size;
};

static int compare_instances(uint32_t series, uint64_t instance, const struct threads_share *other)
{
    if (series != other->series)
        return COMPARE(series, other->series);
    return COMPARE(instance, other->instance);
}

static int compare_members(const void *left, const void *right)
{
    const struct threads_member *a = left, *b = right;

    return compare_instances(a->from.series, a->from.instance, &b->from);
}

static void fill_slot(struct team_slots *slots, const struct threads_member *member)
{
    while (slots->size < member->team_size)
        slots->threads[slots->size++] = VACANT;
    slots->size = member->team_size;
    slots->threads[member->from.index] = member->thread;
}

/* A slot is vacant if the process died before that member had begun. */
static void add_membership(struct teams *teams, const struct team_slots *slots,
                           const struct threads_share *from)
{
    uint32_t present[THREADS_MAX_TEAM];
    size_t count = 0;
    uint32_t team;

    for (uint32_t index = 0; index < slots->size; index++)
        if (slots->threads[index] != VACANT)
            present[count++] = slots->threads[index];
    team = intern(&teams->members, present, count * sizeof *present, NULL);

    struct membership *added = ARRAY_ADD(teams->memberships);

    *added = (struct membership){.first_instance = from->instance,
                                 .series = from->series,
                                 .forker = slots->threads[0],
                                 .comm = teams->first_comm + team,
                                 .series_comm = teams->first_comm + team};
    if (added > teams->memberships.items && added[-1].series == added->series)
        added->series_comm = added[-1].series_comm;
}

static void add_memberships(struct teams *teams, struct threads_member *members, size_t count)
{
    struct team_slots slots = {.size = 0};

    qsort(members, count, sizeof *members, compare_members);
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && members[i].from.series != members[i - 1].from.series)
            slots.size = 0;
        fill_slot(&slots, &members[i]);
        if (i + 1 == count || compare_members(&members[i], &members[i + 1]) != 0)
            add_membership(teams, &slots, &members[i].from);
    }
}

static void read_ends(const struct teams *teams, const struct records *digest)
{
    struct record record;

    for (size_t cursor = 0; records_next(digest, &cursor, &record);) {
        const struct threads_end *end = RECORD_AS(&record, struct threads_end);
        struct membership *membership =
            record.kind == THREADS_LEFT_IDLE && end != NULL ? teams_find(teams, &end->share) : NULL;

        if (membership != NULL)
            membership->left_idle = *end;
    }
}

void teams_build(struct teams *teams, struct conversion *conversion)
{
    ARRAY(struct threads_member) members = {0};
    struct record record;

    for (size_t cursor = 0; records_next(&conversion->digest, &cursor, &record);) {
        const struct threads_member *member = RECORD_AS(&record, struct threads_member);

        if (record.kind == THREADS_MEMBER && member != NULL &&
            member->from.index < member->team_size && member->team_size <= THREADS_MAX_TEAM)
            *ARRAY_ADD(members) = *member;
    }
    teams->first_comm = conversion->header.ids[TPROF_ID_COMM];
    if (members.count > 0)
        add_memberships(teams, members.items, members.count);
    free(members.items);
    read_ends(teams, &conversion->digest);

    for (uint32_t team = 0; team < intern_count(&teams->members); team++) {
        struct threads_comm comm = {conversion->header.ids[TPROF_ID_COMM]++, TPROF_PARADIGM_OPENMP};

        records_add(&conversion->digest, THREADS_COMM, &comm, sizeof comm,
                    intern_key(&teams->members, team), intern_size(&teams->members, team));
    }
}

struct membership *teams_find(const struct teams *teams, const struct threads_share *share)
{
    size_t low = 0, high = teams->memberships.count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const struct membership *membership = &teams->memberships.items[middle];

        if (compare_instances(membership->series, membership->first_instance, share) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 && teams->memberships.items[low - 1].series == share->series
               ? &teams->memberships.items[low - 1]
               : NULL;
}

void teams_free(struct teams *teams)
{
    free(teams->memberships.items);
    intern_free(&teams->members);
}
