/* Aligning clocks from sampled messages, on simulated hosts whose true time is known. */
#include "test/support/random.h"
#include "tools/convert/families/mpi/clock_align.h"
#include "tools/convert/families/mpi/mark_sampler.h"

#include <criterion/criterion.h>
#include <stdlib.h>

#define SECOND 1000000000
#define LATENCY 1000

enum {
    MAX_HOSTS = 24
};

struct sent {
    uint32_t from, to;
    uint64_t departure, arrival; /* as their hosts read them */
};

/* One rank on each host. The archive starts out believing that all clocks are right. */
struct cluster {
    uint32_t size;
    int64_t offsets[MAX_HOSTS];
    double drifts[MAX_HOSTS];
    struct mark_sampler samplers[MAX_HOSTS];
    struct clock clocks[MAX_HOSTS];
    ARRAY(struct sent) messages;
};

static uint64_t reading(const struct cluster *cluster, uint32_t host, uint64_t time)
{
    return 1000ULL * SECOND + cluster->offsets[host] + time +
           (int64_t)(time * cluster->drifts[host]);
}

/* `world_size` only sets the size of the samples. */
static void begin(struct cluster *cluster, uint32_t world_size, uint64_t length)
{
    for (uint32_t host = 0; host < cluster->size; host++) {
        mark_sampler_begin(&cluster->samplers[host],
                           &(struct spool_process){.rank = host, .world_size = world_size});
        cluster->clocks[host] = (struct clock){.ticks_per_second = SECOND,
                                               .first.time = reading(cluster, host, 0),
                                               .last.time = reading(cluster, host, length)};
    }
}

static void send(struct cluster *cluster, uint32_t from, uint32_t to, uint64_t time, int64_t delay)
{
    struct sent sent = {from, to, reading(cluster, from, time), reading(cluster, to, time + delay)};

    mark_sampler_message(&cluster->samplers[from], &(struct timeline){.time = sent.departure}, 1,
                         &(struct spool_message){.peer = to}, MARK_DEPARTURE);
    mark_sampler_message(&cluster->samplers[to], &(struct timeline){.time = sent.arrival}, 1,
                         &(struct spool_message){.peer = from}, MARK_ARRIVAL);
    *ARRAY_ADD(cluster->messages) = sent;
}

static struct alignment align(struct cluster *cluster)
{
    ARRAY(struct clock_mark) marks = {0};

    for (uint32_t host = 0; host < cluster->size; host++) {
        struct conversion conversion = {0};
        struct record record;

        mark_sampler_end(&cluster->samplers[host], &conversion);
        for (size_t cursor = 0; records_next(&conversion.digest, &cursor, &record);)
            for (size_t i = 0; i < record.size / sizeof(struct spool_mark); i++) {
                struct spool_mark mark = ((const struct spool_mark *)record.data)[i];

                *ARRAY_ADD(marks) = (struct clock_mark){mark.key, mark.time, host};
            }
        records_free(&conversion.digest);
    }

    struct alignment result = clock_align(cluster->clocks, cluster->size, marks.items, marks.count);
    free(marks.items);
    return result;
}

/* Counts the messages, sampled or not, that arrive before they depart. Frees the messages. */
static size_t count_early(struct cluster *cluster)
{
    size_t early = 0;

    for (size_t i = 0; i < cluster->messages.count; i++) {
        struct sent sent = cluster->messages.items[i];

        early += clock_correct(&cluster->clocks[sent.to], sent.arrival) <
                 clock_correct(&cluster->clocks[sent.from], sent.departure);
    }
    free(cluster->messages.items);
    return early;
}

static int64_t error_at(const struct cluster *cluster, uint32_t host, uint64_t time)
{
    return llabs((int64_t)(clock_correct(&cluster->clocks[host], reading(cluster, host, time)) -
                           reading(cluster, 0, time)));
}

static struct cluster random_cluster(uint64_t *seed, uint32_t size, double drift)
{
    struct cluster cluster = {.size = size};

    for (uint32_t host = 1; host < size; host++) {
        cluster.offsets[host] = (int64_t)random_below(seed, 10ULL * SECOND) - 5LL * SECOND;
        cluster.drifts[host] = drift * ((double)random_below(seed, 2001) / 1000 - 1);
    }
    return cluster;
}

/* Most messages wait for their receiver, some of them for long. */
static int64_t random_delay(uint64_t *seed)
{
    return LATENCY + random_below(seed, random_below(seed, 3) == 0 ? 200 : 400000);
}

Test(mpi_align, no_message_arrives_early)
{
    for (uint64_t trial = 0; trial < 120; trial++) {
        uint64_t seed = trial;
        uint32_t size = 2 + random_below(&seed, MAX_HOSTS - 1), steps = 1500;
        struct cluster cluster = random_cluster(&seed, size, trial % 2 ? 0.1 : 1e-4);

        begin(&cluster, size, (steps + 1ULL) * 1000000);
        for (uint64_t step = 0; step < steps; step++) {
            uint32_t from = random_below(&seed, size);
            uint32_t hop = trial % 3 == 0   ? 1 + random_below(&seed, size - 1)
                           : trial % 3 == 1 ? 1 + random_below(&seed, 2) * (size - 2)
                                            : 1;

            send(&cluster, from, (from + hop) % size, step * 1000000, random_delay(&seed));
        }

        struct alignment result = align(&cluster);
        cr_expect_eq(result.checks, steps);
        cr_expect_eq(result.violations, 0, "trial %d: %d", (int)trial, (int)result.violations);
        cr_expect_eq(count_early(&cluster), 0, "trial %d", (int)trial);
    }
}

/* Only one side records this message, and the other counts it. */
static void send_half(struct cluster *cluster, uint32_t from, uint32_t to, uint64_t time,
                      bool is_sent_recorded)
{
    uint32_t seeing = is_sent_recorded ? from : to, counting = is_sent_recorded ? to : from;

    mark_sampler_message(&cluster->samplers[seeing],
                         &(struct timeline){.time = reading(cluster, seeing, time)}, 1,
                         &(struct spool_message){.peer = counting},
                         is_sent_recorded ? MARK_DEPARTURE : MARK_ARRIVAL);
    mark_sampler_unrecorded(&cluster->samplers[counting], &(struct timeline){0}, 1,
                            &(struct spool_unrecorded){.count = 1,
                                                       .kind = is_sent_recorded
                                                                   ? SPOOL_UNRECORDED_RECEIVES
                                                                   : SPOOL_UNRECORDED_SENDS,
                                                       .peer = seeing});
}

Test(mpi_align, counted_messages_keep_their_places)
{
    uint64_t seed = 5, steps = 1000, whole = 0;
    struct cluster cluster = random_cluster(&seed, 2, 1e-4);

    begin(&cluster, 2, (steps + 1) * 1000000);
    for (uint64_t step = 0; step < steps; step++) {
        uint32_t from = step % 2, way = random_below(&seed, 4);

        if (way < 2)
            send_half(&cluster, from, 1 - from, step * 1000000, way);
        else
            send(&cluster, from, 1 - from, step * 1000000, random_delay(&seed));
        whole += way >= 2;
    }

    struct alignment result = align(&cluster);
    cr_assert_eq(result.checks, whole);
    cr_assert_eq(result.violations, 0);
    cr_assert_eq(count_early(&cluster), 0);
    cr_assert_lt(error_at(&cluster, 1, steps * 500000), 100000);
}

Test(mpi_align, a_small_sample_serves_all_messages)
{
    uint64_t seed = 1, steps = 100000;
    struct cluster cluster = random_cluster(&seed, 3, 0.01);

    begin(&cluster, 4096, (steps + 1) * 1000000);
    for (uint64_t step = 0; step < steps; step++)
        send(&cluster, step % 2, 1 - step % 2, step * 1000000, random_delay(&seed));
    /* The few messages of a quiet host must not be crowded out. */
    for (uint64_t step = 0; step < 8; step++)
        send(&cluster, 1 + step % 2, 2 - step % 2, step * steps / 7 * 1000000, LATENCY);

    struct alignment result = align(&cluster);
    cr_assert(result.checks > 100 && result.checks <= 512, "%d", (int)result.checks);
    cr_assert_eq(count_early(&cluster), 0);
    cr_assert_lt(error_at(&cluster, 1, steps * 1000000), LATENCY);
}

/* Twelve hours with a billion messages each way, of which a beginning and 32 windows are kept. The
 * samples are those of 4,096 ranks. */
Test(mpi_align, windows_follow_hours_of_drift)
{
    const uint64_t length = 12ULL * 3600 * SECOND, all = 1000000000, period = length / all;
    struct cluster cluster = {.size = 2, .offsets = {0, 3LL * SECOND}, .drifts = {0, 2e-5}};

    begin(&cluster, 4096, length);
    for (uint64_t first = 0; first < all; first += all / 32) {
        for (uint32_t i = 0; first > 0 && i < 4; i++)
            mark_sampler_resume(
                &cluster.samplers[i / 2], &(struct timeline){0}, 1,
                &(struct spool_lane){i % 2 ? SPOOL_UNRECORDED_SENDS : SPOOL_UNRECORDED_RECEIVES,
                                     .peer = 1 - i / 2},
                &first);
        for (uint64_t step = first; step < first + (first == 0 ? 10000 : 300); step++) {
            send(&cluster, 0, 1, step * period, LATENCY);
            send(&cluster, 1, 0, step * period + period / 2, LATENCY);
        }
    }
    cr_assert_eq(align(&cluster).violations, 0);
    cr_assert_eq(count_early(&cluster), 0);
    cr_assert_lt(error_at(&cluster, 1, length / 2), 2 * LATENCY);
}

Test(mpi_align, collectives_alone_will_do)
{
    uint64_t seed = 2;
    struct cluster cluster = random_cluster(&seed, MAX_HOSTS, 1e-3);

    begin(&cluster, MAX_HOSTS, SECOND);
    for (uint32_t step = 0; step < 100; step++)
        for (uint32_t host = 0; host < cluster.size; host++) {
            uint64_t met = (step + 1ULL) * 9000000;

            mark_sampler_collective(
                &cluster.samplers[host],
                &(struct timeline){.time = reading(&cluster, host, met + random_delay(&seed))}, 1,
                &(struct spool_collective){.sequence = step, .operation = SPOOL_BARRIER},
                (struct spool_volume){0, 0}, reading(&cluster, host, met - random_delay(&seed)));
        }

    struct alignment result = align(&cluster);
    cr_assert_eq(result.checks, 100);
    cr_assert_eq(result.violations, 0);
    for (uint32_t host = 0; host < cluster.size; host++)
        cr_assert_lt(error_at(&cluster, host, SECOND / 2), 10 * LATENCY);
}

Test(mpi_align, loose_bounds_leave_a_good_clock_alone)
{
    struct cluster cluster = {.size = 2};

    begin(&cluster, 2, 10ULL * SECOND);
    send(&cluster, 0, 1, SECOND, 1000000);
    send(&cluster, 1, 0, 2ULL * SECOND, 3LL * SECOND);
    cr_assert_eq(align(&cluster).violations, 0);
    cr_assert_eq(error_at(&cluster, 1, 0) + error_at(&cluster, 1, 10ULL * SECOND), 0);
    cr_assert_eq(count_early(&cluster), 0);
}

Test(mpi_align, one_exchange_does_not_bend_a_rate)
{
    struct cluster cluster = {.size = 2, .offsets = {0, -5LL * SECOND}};

    begin(&cluster, 2, SECOND);
    send(&cluster, 0, 1, SECOND / 2, LATENCY);
    send(&cluster, 1, 0, SECOND / 2 + 2 * LATENCY, LATENCY);
    cr_assert_eq(align(&cluster).violations, 0);
    cr_assert_lt(error_at(&cluster, 1, 0), SECOND / 10000);
    cr_assert_eq(count_early(&cluster), 0);
}

Test(mpi_align, a_clock_that_jumps_is_counted)
{
    struct cluster cluster = {.size = 2};

    begin(&cluster, 2, SECOND);
    for (uint64_t step = 0; step < 100; step++) {
        cluster.offsets[1] = step / 25 % 2 * 1000000;
        send(&cluster, step % 2, 1 - step % 2, step * 10000000, LATENCY);
    }

    struct alignment result = align(&cluster);
    cr_assert_gt(result.violations, 0);
    cr_assert_eq(result.violations, count_early(&cluster));
}
