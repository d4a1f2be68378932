/* Sums arbitrary words, as the converter does with a damaged spool. The first word of the input
 * says how many of the others are a state; the rest are events. Every state that the sums write on
 * the way must be one that they can go on from. */
#include "common/base/alloc.h"
#include "common/base/pages.h"
#include "common/sums/joiner.h"
#include "common/sums/windows.h"
#include "test/fuzz/target.h"

#include <stdlib.h>

#define EDGES 200
#define EDGE_TICKS (UINT64_C(1) << 16)
#define RUN_TICKS (UINT64_C(1) << 58)
#define WORDS_IN_WINDOW 64

static void take_slice(void *context, struct words words)
{
    struct joiner *joiner = context;
    const struct totals_slice *slice = (const void *)words.items;

    if (!totals_slice_is_whole(slice, words.count))
        return;
    if (joiner_is_full(joiner, slice))
        joiner_take(joiner);
    if (!joiner_add(joiner, slice))
        abort();
}

static void go_on_from_state(void *context, const struct piece *head, const uint64_t *state,
                             const uint64_t *words)
{
    struct sums *sums = head->state_words > 0 ? sums_new(context) : NULL;

    if (sums == NULL)
        return;
    sums_restore(sums, (struct words){state, head->state_words});
    sums_add(sums, &(struct words){words, head->words}, SIZE_MAX, UINT64_MAX);
    sums_free(sums);
}

static struct schedule *schedule_from(uint64_t begin)
{
    struct schedule *schedule = xcalloc(1, sizeof *schedule);

    schedule_start(schedule, &(struct spool_detail){0}, &(struct spool_anchor){.ticks = begin});
    for (uint64_t edge = 1, position = 1; edge < EDGES; edge++, position += schedule_step(position))
        schedule_restore(schedule,
                         &(struct schedule_edge){begin + edge * EDGE_TICKS, position, EDGE_SLICE});
    return schedule;
}

static void sum(struct words state, struct words events, uint64_t begin)
{
    const struct throttled_list one = {NULL, {3, begin + 9 * EDGE_TICKS}}, *throttled = &one;
    struct schedule *schedule = schedule_from(begin);
    struct joiner joiner;
    struct sums_owner owner = {schedule, &throttled, take_slice, &joiner, &(uint64_t){1}};
    struct sums *sums = sums_new(&owner);
    struct windows windows = {sums, schedule, go_on_from_state, &owner, .edge = 0};

    joiner_start(&joiner, schedule, 4);
    if (state.count > 0)
        sums_restore(sums, state);
    else
        sums_begin_program(sums, begin, false);
    windows_add(&windows, &events, WORDS_IN_WINDOW, begin + RUN_TICKS);
    sums_unfinished(sums);
    sums_state(sums, sums_time(sums));
    if (sums_open_team(sums) != NULL)
        sums_end_team(sums, sums_time(sums));
    sums_finish(sums, sums_time(sums));
    joiner_take(&joiner);
    joiner_free(&joiner);
    sums_free(sums);
    free(schedule);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size_t count = size / sizeof(uint64_t);

    if (count < 3)
        return 0;

    uint64_t *words = xmemdup(data, count * sizeof *words);
    size_t state_words = words[0] % count;
    uint64_t *state = xmemdup(words + 1, state_words * sizeof *words);

    /* A real stream begins with its time in full. */
    sum((struct words){state, state_words},
        (struct words){words + 1 + state_words, count - 1 - state_words},
        words[2] % (UINT64_C(1) << 62));
    free(state);
    free(words);
    return 0;
}
