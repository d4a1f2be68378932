#include "common/base/sort.h"
#include "test/support/random.h"
#include "tools/tprof/web/access.h"
#include "tools/tprof/web/track.h"

#include <criterion/criterion.h>
#include <string.h>

#define PATHS 5
#define MOST_TICKS 4000

/* Fills a track with random calls, and `truth` with the path at each tick. */
static void fill(struct track *track, uint64_t *seed, uint32_t truth[MOST_TICKS])
{
    uint64_t longest = 2 + random_below(seed, 60);

    for (uint64_t time = 0; time < MOST_TICKS;) {
        uint64_t length = random_below(seed, random_below(seed, 50) == 0 ? 500 : longest);
        uint32_t path = (uint32_t)random_below(seed, PATHS);

        for (; length > 0 && time < MOST_TICKS; length--)
            truth[time++] = path;
        track_add(track, time, path);
    }
    track_end(track, 0);
}

static struct track random_track(uint64_t *seed, size_t limit)
{
    uint64_t from = random_below(seed, MOST_TICKS / 4);

    return (struct track){.from = from,
                          .to = MOST_TICKS - random_below(seed, MOST_TICKS / 4),
                          .limit = limit,
                          .slices = 1 + random_below(seed, 400)};
}

Test(web_track, within_its_limit_it_has_every_tick_of_its_window)
{
    for (uint64_t round = 0; round < 200; round++) {
        uint64_t seed = round;
        uint32_t truth[MOST_TICKS];
        struct track track = random_track(&seed, SIZE_MAX);
        uint64_t time = track.from;

        fill(&track, &seed, truth);
        cr_assert(!track.is_reduced);
        EACH (segment, track.segments)
            for (uint64_t i = 0; i < segment->length; i++)
                if (truth[time++] != segment->path)
                    cr_assert_fail("seed %lu, tick %lu", round, time);
        cr_assert_eq(time, track.to);
        free(track.segments.items);
    }
}

/* Returns whether `path` ran in the slice, and adds the slice to what each path is owed. */
static bool count_slice(const struct track *track, const uint32_t *truth, uint64_t begin,
                        uint32_t path, int64_t owed[PATHS])
{
    bool ran = false;

    for (uint64_t time = begin; time < begin + track->step && time < track->to; time++) {
        ran |= truth[time] == path;
        owed[truth[time]]++;
        owed[path]--;
    }
    return ran;
}

Test(web_track, reduced_it_shows_what_ran_and_keeps_each_share)
{
    for (uint64_t round = 0; round < 300; round++) {
        uint64_t seed = round;
        uint32_t truth[MOST_TICKS];
        struct track track = random_track(&seed, 3);
        uint64_t time = track.from;
        int64_t owed[PATHS] = {0};

        fill(&track, &seed, truth);
        cr_assert(track.is_reduced && track.segments.count <= track.slices);
        EACH (segment, track.segments)
            for (uint64_t i = 0; i < segment->length; i++, time += track.step) {
                bool is_right = count_slice(&track, truth, time, segment->path, owed);

                for (int path = 0; path < PATHS; path++)
                    is_right &= labs(owed[path]) <= (PATHS - 1) * (int64_t)track.step;
                if (!is_right)
                    cr_assert_fail("seed %lu, tick %lu", round, time);
            }
        cr_assert(time >= track.to && time < track.to + track.step);
        free(track.segments.items);
    }
}

Test(web_track, a_tenth_of_every_slice_gets_a_tenth_of_the_slices)
{
    struct track track = {.to = 100000, .limit = 10, .slices = 100};
    uint64_t shown = 0;

    for (uint64_t time = 0; time < track.to; time += 10) {
        track_add(&track, time + 9, 1);
        track_add(&track, time + 10, 2);
    }
    track_end(&track, 0);
    EACH (segment, track.segments)
        shown += segment->path == 2 ? segment->length : 0;
    cr_assert_eq(shown, 10);
    free(track.segments.items);
}

Test(web_access, only_loopback_is_a_host)
{
    static const char *const GOOD[] = {"localhost", "LocalHost:80", "127.0.0.1:8000", "[::1]:9"};
    static const char *const BAD[] = {
        NULL, "", "example.test", "localhost.example.test", "127.0.0.10", "localhost:1@x.test"};

    for (size_t i = 0; i < COUNT_OF(GOOD); i++)
        cr_assert(is_loopback_host(GOOD[i]), "%s", GOOD[i]);
    for (size_t i = 0; i < COUNT_OF(BAD); i++)
        cr_assert(!is_loopback_host(BAD[i]), "case %zu", i);
}

Test(web_access, a_secret_must_be_given_whole)
{
    char *token = new_token(), *other = new_token();

    cr_assert(strlen(token) == 32 && is_secret(token, token) && !is_secret(other, token));
    cr_assert(!is_secret(NULL, "abc") && !is_secret("", "abc") && !is_secret("ab", "abc"));
    cr_assert(!is_secret("abcabc", "abc") && !is_secret("abd", "abc"));
    free(token);
    free(other);
}
