/* The converter's way of working out OpenMP teams from the changes of their members. */
#include "tools/convert/families/threads/teams.h"
#include "test/support/random.h"

#include <criterion/criterion.h>

enum {
    SERIES = 3,
    INSTANCES = 100,
    MOST = 6,
    FIRST_COMM = 4
};

struct team {
    uint32_t size, threads[MOST];
};

/* Defines what differs from the instance before, as the threads themselves would. */
static void define_changes(struct conversion *conversion, struct threads_share share,
                           const struct team *before, const struct team *team)
{
    for (share.index = team->size; share.index-- > 0;) {
        struct threads_member member = {share, team->threads[share.index], team->size};

        if (share.index == 0
                ? team->size != before->size
                : share.index >= before->size || member.thread != before->threads[share.index])
            records_add(&conversion->digest, THREADS_MEMBER, &member, sizeof member, NULL, 0);
    }
}

Test(omp_teams, random_changes)
{
    static struct team truth[SERIES][INSTANCES];
    struct conversion conversion = {.header.ids[TPROF_ID_COMM] = FIRST_COMM};
    struct teams teams = {0};
    uint64_t seed = 1;

    for (uint32_t instance = 1; instance < INSTANCES; instance++)
        for (uint32_t series = 0; series < SERIES; series++) {
            struct team *team = &truth[series][instance];

            *team = team[-1];
            team->threads[0] = series;
            if (instance == 1 || random_below(&seed, 4) == 0)
                team->size = 1 + random_below(&seed, MOST);
            if (random_below(&seed, 3) == 0)
                team->threads[1 + random_below(&seed, MOST - 1)] = random_below(&seed, 20);
            define_changes(&conversion, (struct threads_share){instance, series, 0}, team - 1,
                           team);
        }
    teams_build(&teams, &conversion);

    for (uint32_t series = 0; series < SERIES; series++) {
        cr_assert_null(teams_find(&teams, &(struct threads_share){0, series, 0}));
        for (uint32_t instance = 1; instance < INSTANCES; instance++) {
            const struct team *team = &truth[series][instance];
            uint32_t id = teams_find(&teams, &(struct threads_share){instance, series, 0})->comm;

            cr_assert_lt(id, conversion.header.ids[TPROF_ID_COMM]);
            cr_assert_eq(intern_size(&teams.members, id - FIRST_COMM), team->size * 4);
            cr_assert_arr_eq(intern_key(&teams.members, id - FIRST_COMM), team->threads,
                             team->size * 4);
        }
    }
    teams_free(&teams);
    records_free(&conversion.digest);
}

Test(omp_teams, damaged_and_missing_members_are_left_out)
{
    static const struct threads_member members[] = {
        {{1, 0, 0}, 0, 3},          {{1, 0, 2}, 9, 3}, {{1, 0, 3}, 8, 3},
        {{1, 1, 0}, 0, UINT32_MAX}, {{1, 2, 0}, 0, 0},
    };
    struct conversion conversion = {0};
    struct teams teams = {0};

    for (size_t i = 0; i < COUNT_OF(members); i++)
        records_add(&conversion.digest, THREADS_MEMBER, &members[i], sizeof *members, NULL, 0);
    records_add(&conversion.digest, THREADS_MEMBER, members, 8, NULL, 0);
    teams_build(&teams, &conversion);
    cr_assert_eq(teams.memberships.count, 1);
    cr_assert_eq(intern_size(&teams.members, 0), 8);
    cr_assert_arr_eq(intern_key(&teams.members, 0), ((uint32_t[]){0, 9}), 8);
    cr_assert_null(teams_find(&teams, &members[3].from));
    teams_free(&teams);
    records_free(&conversion.digest);
}
