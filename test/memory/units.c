/* Tests the heap's sums, the rate limit and the stack walker against simple models. */
#include "memory/heap.h"
#include "memory/history.h"
#include "memory/rate_limit.h"
#include "test/support/random.h"

#include <alloca.h>
#include <criterion/criterion.h>
#include <execinfo.h>
#include <string.h>

#define STACKS 7
#define ADDRESSES 5000

/* The same sums as in struct heap, kept in the obvious way. */
struct model {
    struct heap_block blocks[ADDRESSES];
    uint64_t live[STACKS + 1], at_peak[STACKS + 1], counts[STACKS + 1];
    uint64_t total, peak;
};

static void model_set(struct model *model, size_t slot, struct heap_block block)
{
    model->live[model->blocks[slot].stack] -= model->blocks[slot].size;
    model->total -= model->blocks[slot].size;
    model->blocks[slot] = block;
    model->live[block.stack] += block.size;
    model->counts[block.stack]++;
    model->total += block.size;
    if (model->total > model->peak) {
        model->peak = model->total;
        memcpy(model->at_peak, model->live, sizeof model->live);
    }
}

static void change_at_random(struct heap *heap, struct model *model, uint64_t *seed, bool grows)
{
    size_t slot = random_below(seed, ADDRESSES);
    struct heap_block block = {0x10000 + 48 * slot, random_below(seed, 1000),
                               1 + random_below(seed, STACKS)};

    if (random_below(seed, 10) < (grows ? 7 : 3)) {
        cr_assert(heap_add(heap, block, true));
        model_set(model, slot, block);
    } else if (heap_remove(heap, block.address).address != model->blocks[slot].address) {
        cr_assert_fail("a block was lost or invented");
    } else {
        model_set(model, slot, (struct heap_block){0});
    }
}

Test(memory_heap, agree_with_a_plain_model)
{
    for (uint64_t first_seed = 0; first_seed < 4; first_seed++) {
        struct heap *heap = map_wiped_on_fork(sizeof *heap);
        struct heap_sums sums[STACKS], stored[STACKS + 1] = {0};
        struct model model = {0};
        uint64_t seed = first_seed;

        for (uint64_t stack = 1; stack <= STACKS; stack++)
            cr_assert_eq(heap_add_stack(heap, stack), stack);
        for (int step = 1; step <= 30000; step++) {
            change_at_random(heap, &model, &seed, step / 4000 % 2 == 0);
            for (size_t i = step % 50 ? 0 : heap_take_changes(heap, sums, STACKS); i-- > 0;)
                stored[sums[i].stack] = sums[i];
        }
        cr_assert_eq(heap->totals.peak_bytes, model.peak);
        for (uint32_t stack = 1; stack <= STACKS; stack++) {
            cr_assert_eq(heap_find_stack(heap, stack), stack);
            cr_assert_eq(stored[stack].count, model.counts[stack]);
            cr_assert_eq(stored[stack].live_bytes, model.live[stack]);
            cr_assert_eq(heap_bytes_at_peak(&stored[stack], heap->totals.peak_change),
                         model.at_peak[stack]);
        }
    }
}

static bool stores(struct rate_limit *limit, uint64_t bytes, uint64_t now)
{
    if (!rate_limit_note_size(limit, bytes) || !rate_limit_allows(limit, bytes, now))
        return false;
    rate_limit_note_stored(limit, bytes);
    rate_limit_spend(limit, 2);
    return true;
}

Test(memory_rate_limit, stores_little_of_a_busy_heap_but_each_new_peak)
{
    struct rate_limit limit = {0};
    uint64_t stored = 0, now = 1;

    while (now < 2000000)
        stored += stores(&limit, now % 2 << 20, now), now++;
    cr_assert(stored > 1000 && stored < 30000, "%lu", stored);
    for (uint64_t bytes = 2 << 20; bytes < UINT64_C(1) << 40; bytes += bytes / 50)
        cr_assert(stores(&limit, bytes, now));
}

/* Counts the records that a busy heap stores in the 2^40 ticks from `begin` on. */
static uint64_t stored_from(struct rate_limit *limit, uint64_t begin)
{
    uint64_t stored = 0;

    for (uint64_t step = 0; step < 1 << 18; step++)
        stored += stores(limit, step % 2 << 20, begin + (step << 22));
    return stored;
}

Test(memory_rate_limit, stays_steady_where_records_replace_each_other)
{
    struct rate_limit slowing = {0}, steady = {.is_steady = true};

    for (uint64_t round = 0; round < 8; round++) {
        uint64_t begin = 1 + (round << 40);
        uint64_t by_slowing = stored_from(&slowing, begin), by_steady = stored_from(&steady, begin);

        cr_assert(round == 0 || (by_steady > 32000 && by_steady < 33000), "%lu", by_steady);
        cr_assert(round == 0 || by_slowing < 2048 / round, "%lu", by_slowing);
    }
}

Test(memory_outline, keeps_the_peak_of_each_slice)
{
    static struct size_outline outline;
    static uint64_t all[200000], peaks[OUTLINE_SIZES], kept[OUTLINE_SIZES];
    uint64_t seed = 2;

    for (uint64_t time = 0; time < sizeof all / sizeof *all; time++) {
        all[time] = random_below(&seed, 1000000);
        outline_add(&outline, (struct heap_size){.time = time, .bytes = all[time]});
    }
    cr_assert_geq(sizeof all / sizeof *all >> outline.bits, 1000);
    for (uint64_t time = 0; time < sizeof all / sizeof *all; time++)
        if (all[time] > peaks[time >> outline.bits])
            peaks[time >> outline.bits] = all[time];
    for (const struct heap_size *at = outline.sizes; at < outline.sizes + outline.count; at++) {
        cr_assert_eq((uint64_t)at->bytes, all[at->time]);
        if (at->bytes > kept[at->time >> outline.bits])
            kept[at->time >> outline.bits] = at->bytes;
    }
    cr_assert_arr_eq(kept, peaks, sizeof peaks);
}

static int wrong_stacks;

__attribute__((noinline)) static void compare_stacks(void)
{
    void *expected[MAX_FRAMES + 2];
    int depth = backtrace(expected, MAX_FRAMES + 2), first = 0;
    struct call_stack stack;

    /* A sanitizer adds a frame of its own. */
    while (expected[first] != __builtin_return_address(0))
        first++;
    unwind(&stack, THIS_CALLER);
    depth = depth - first < MAX_FRAMES ? depth - first : MAX_FRAMES;
    wrong_stacks += (int)stack.depth != depth ||
                    memcmp(stack.frames, &expected[first], depth * sizeof(void *)) != 0;
}

static void descend(uint64_t *seed, int depth);

__attribute__((noinline)) static void take_room(uint64_t *seed, int depth)
{
    volatile char room[100];

    descend(seed, depth);
    room[depth] = 0;
    (void)room;
}

/* It makes frames of two sizes, so that one place on the stack holds different frames over time. */
__attribute__((noinline)) static void descend(uint64_t *seed, int depth)
{
    if (depth == 0)
        compare_stacks();
    else if (random_below(seed, 2))
        descend(seed, depth - 1);
    else
        take_room(seed, depth / 2);
    ++*seed;
}

__attribute__((noinline)) static void start_anywhere(uint64_t *seed)
{
    volatile char *room = alloca(1 + 16 * random_below(seed, 20));

    descend(seed, (int)random_below(seed, 60));
    room[0] = 0;
}

Test(memory_unwind, agrees_with_backtrace)
{
    uint64_t seed = 1;

    for (int round = 0; round < 5000; round++)
        start_anywhere(&seed);
    cr_assert_eq(wrong_stacks, 0, "%d stacks differ", wrong_stacks);
}
