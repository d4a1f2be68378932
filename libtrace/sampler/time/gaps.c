#include "libtrace/sampler/time/gaps.h"

#include "common/base/bounds.h"
#include "libtrace/sampler/sample_stack.h"
#include "libtrace/sampler/time/account.h"

#define BUCKETS 256

struct callers {
    const struct callers *next;
    uint32_t region, count;
    uint64_t frames[];
};

static const struct callers *buckets[BUCKETS];

void gaps_remember_callers(uint32_t region, const uint64_t *frames, size_t count)
{
    struct callers *callers = tprof_alloc(sizeof *callers + count * sizeof *frames);

    if (callers == NULL)
        return;
    callers->region = region;
    for (; callers->count < count; callers->count++)
        callers->frames[callers->count] = frames[callers->count];
    while (!__atomic_compare_exchange_n(&buckets[region % BUCKETS], &callers->next, callers, true,
                                        __ATOMIC_RELEASE, __ATOMIC_RELAXED))
        continue;
}

static const struct callers *callers_of(uint32_t region)
{
    const struct callers *callers = LOAD(buckets[region % BUCKETS]);

    while (callers != NULL && callers->region != region)
        callers = callers->next;
    return callers;
}

/* Code addresses may be of one function if they are of one module. The converter decides. */
static bool may_be_one_call(uint64_t frame, uint64_t other)
{
    unsigned bits =
        samples_mark_of(frame) == MARK_PYTHON ? SAMPLES_PYTHON_BITS : SPOOL_ADDRESS_BITS;

    return frame >> bits == other >> bits;
}

/* The first frame that differs counts too, if it may be the same call at a later instruction. Two
 * stacks with no root in common say nothing. */
static size_t count_common_frames(const struct place *before, const struct place *after)
{
    size_t most = least_of(before->frames, after->frames), same = 0;

    while (same < most && before->words[same] == after->words[same])
        same++;
    return same +
           (same > 0 && same < most && may_be_one_call(before->words[same], after->words[same]));
}

static void set_frames(struct place *place, const uint64_t *frames, size_t count)
{
    place->words[0] = SAMPLES_UNKNOWN_CALLERS;
    for (size_t i = 0; i < count; i++)
        place->words[i] = frames[i];
    place->depth = place->frames = most_of(count, 1);
}

static void set_common_frames(struct place *place, const struct place *before,
                              const struct place *after, size_t count)
{
    set_frames(place, before->words, count);
    if (count == 0)
        return;

    uint64_t other = after->words[count - 1];

    if (other != before->words[count - 1] && samples_mark_of(other) != MARK_PYTHON)
        place->words[place->depth++] = samples_mark(MARK_OTHER_END, samples_value_of(other));
}

/* The frames that the samples have in common may end outside the innermost call's caller. */
static void find_place(struct place *place, const struct tprof_stays *stays,
                       const struct place *before, const struct place *after)
{
    const struct callers *callers = stays->depth > 0 ? callers_of(stays->regions[0]) : NULL;
    size_t common = count_common_frames(before, after);

    if (callers != NULL && callers->count > common)
        set_frames(place, callers->frames, callers->count);
    else
        set_common_frames(place, before, after, common);
    place->depth =
        sampled_words_add_calls(place->words, place->depth, stays->regions, stays->depth);
}

/* A call that was entered and left with no other between is the likelier place for a sleep, so
 * such calls get all of it that fits into them. */
size_t gaps_explain(struct gaps *gaps, const struct place *before, const struct place *after,
                    struct span span, uint64_t ns, struct gap_part parts[GAP_PARTS])
{
    size_t count = 0;

    if (ns == 0)
        return 0;
    tprof_find_stays(&gaps->cursor, span.from, span.to, &gaps->stays[0], &gaps->stays[1]);
    for (size_t i = 0; i < GAP_PARTS; i++) {
        const struct tprof_stays *stays = &gaps->stays[i];
        uint64_t share = least_of(ns, account_ns_of(stays->ticks));

        if (share == 0)
            continue;
        ns -= share;
        find_place(&gaps->places[i], stays, before, after);
        parts[count++] = (struct gap_part){&gaps->places[i], share, {stays->from, stays->to}};
    }
    if (count == 2 && parts[1].span.from < parts[0].span.from) {
        struct gap_part later = parts[0];

        parts[0] = parts[1];
        parts[1] = later;
    }
    return count;
}
