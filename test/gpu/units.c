/* Tests the device's clock, its busy times and the set of ranges against simple models. */
#include "gpu/busy.h"
#include "gpu/ranges.h"
#include "test/support/random.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

#define TICKS_PER_NS 2.5
/* The submitting call takes up to this many nanoseconds before and after the device's stamp. */
#define CALL_NS 4000

/* A device whose clock has an offset and a drift. Arguments are true nanoseconds. */
struct model {
    uint64_t offset;
    double drift;
};

static uint64_t on_device(struct model model, uint64_t ns)
{
    return model.offset + (uint64_t)((double)ns * (1 + model.drift));
}

static uint64_t on_host(uint64_t ns)
{
    return UINT64_C(1) << 50 | (uint64_t)((double)ns * TICKS_PER_NS);
}

static double error_ns(uint64_t ticks, uint64_t true_ns)
{
    return fabs((double)(int64_t)(ticks - on_host(true_ns))) / TICKS_PER_NS;
}

static void follow(uint64_t *seed, struct model model)
{
    struct device_clock clock = {0};
    uint64_t now = 1000;

    for (int i = 0; i < 2000; i++) {
        uint64_t called = now + random_below(seed, 50000000);
        uint64_t queued = called + random_below(seed, CALL_NS);
        uint64_t returned = queued + random_below(seed, CALL_NS);
        uint64_t start = queued + random_below(seed, 1000000);
        uint64_t end = start + random_below(seed, 1000000);

        now = end + CALL_NS + random_below(seed, 10000000);

        struct host_times host = {on_host(called), on_host(returned), on_host(now)};
        struct host_span span = device_clock_place(&clock, TICKS_PER_NS,
                                                   (struct device_times){on_device(model, queued),
                                                                         on_device(model, start),
                                                                         on_device(model, end)},
                                                   host);
        double allowed = model.drift == 0 && i > 200 ? CALL_NS / 10.0 : CALL_NS + 210;

        cr_assert(host.called <= span.start && span.start <= span.end && span.end <= host.seen);
        cr_assert_leq(error_ns(span.start, start), allowed, "command %d", i);
        cr_assert_leq(error_ns(span.end, end), allowed, "command %d", i);
    }
}

Test(gpu_clock, finds_the_offset_and_follows_a_drift)
{
    static const double drifts[] = {0, 1e-4, -1e-4, 1e-6};
    uint64_t seed = 1;

    for (int i = 0; i < 40; i++)
        follow(&seed, (struct model){1 + random_below(&seed, UINT64_C(1) << 62), drifts[i % 4]});
}

Test(gpu_clock, keeps_senseless_times_between_cause_and_effect)
{
    struct device_clock clock = {0};
    uint64_t seed = 2;

    for (int i = 0; i < 100000; i++) {
        uint64_t scale = UINT64_C(1) << (1 + random_below(&seed, 62));
        uint64_t start = random_below(&seed, scale), called = 1 + random_below(&seed, 1000000000);
        struct device_times device = {random_below(&seed, 3) * random_below(&seed, scale), start,
                                      start + random_below(&seed, scale)};
        struct host_times host = {called, called + random_below(&seed, 1000),
                                  called + random_below(&seed, 100000)};
        struct host_span span = device_clock_place(&clock, TICKS_PER_NS, device, host);

        cr_assert(host.called <= span.start && span.start <= span.end && span.end <= host.seen);
    }
}

#define BYTES 256

static void erase(uintptr_t *owners, uintptr_t value)
{
    for (size_t i = 0; i < BYTES; i++)
        owners[i] = owners[i] == value ? 0 : owners[i];
}

Test(gpu_ranges, agree_with_a_map_of_each_byte)
{
    static struct ranges ranges = RANGES_EMPTY;
    static const char memory[BYTES];
    uintptr_t owners[BYTES] = {0};
    uint64_t seed = 3;

    for (uintptr_t value = 1; value < 5000; value++) {
        size_t start = random_below(&seed, BYTES - 16), size = random_below(&seed, 17);
        size_t probe = random_below(&seed, BYTES);

        ranges_put(&ranges, &memory[start], size, value);
        for (size_t i = start; i < start + size; i++) {
            erase(owners, owners[i]);
            owners[i] = value;
        }
        cr_assert_eq(ranges_get(&ranges, &memory[probe]), owners[probe]);
        if (value % 3 == 0) {
            cr_assert_eq(ranges_take(&ranges, &memory[probe]), owners[probe]);
            erase(owners, owners[probe]);
        }
    }
}

Test(gpu_busy, each_command_adds_the_ticks_that_were_free)
{
    static bool was_busy[200000];
    struct busy_times busy = {0};
    uint64_t seed = 4;

    for (int i = 0; i < 5000; i++) {
        uint64_t start = random_below(&seed, sizeof was_busy - 100), overlap = 0;
        uint64_t end = start + 1 + random_below(&seed, 99);

        for (uint64_t tick = start; tick < end; tick++) {
            overlap += was_busy[tick];
            was_busy[tick] = true;
        }
        cr_assert_eq(busy_add(&busy, (struct host_span){start, end}).overlap, overlap);
    }
    free(busy.items);
}

Test(gpu_busy, tells_of_new_shortened_and_forgotten_gaps)
{
    struct busy_times busy = {0};

    cr_assert_eq(busy_add(&busy, (struct host_span){100, 110}).idle, 0);
    cr_assert_eq(busy_add(&busy, (struct host_span){150, 160}).idle, 40);
    cr_assert_eq(busy_add(&busy, (struct host_span){10, 30}).idle, 70);
    cr_assert_eq(busy_add(&busy, (struct host_span){100, 105}).shortened, 0);
    cr_assert_eq(busy_add(&busy, (struct host_span){120, 130}).shortened, 40);
    for (uint64_t i = 0; i < BUSY_STRETCHES; i++)
        cr_assert_eq(busy_add(&busy, (struct host_span){165 + 10 * i, 170 + 10 * i}).idle, 5);
    cr_assert_eq(busy_add(&busy, (struct host_span){40, 50}).shortened, DEVICE_UNKNOWN_GAP);
    free(busy.items);
}
