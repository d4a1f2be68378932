/* Property tests of the ledger and of the pace of samples. */
#include "libtrace/sampler/time/ledger.h"
#include "libtrace/sampler/time/pace.h"
#include "test/support/random.h"

#include <criterion/criterion.h>
#include <math.h>

#define MS UINT64_C(1000000)
#define SECOND (1000 * MS)

struct books {
    struct ledger ledger;
    uint64_t period, ns[SAMPLES_STATES], periods[SAMPLES_STATES];
};

static void book(struct books *books, struct charge charge)
{
    for (enum samples_state state = 0; state < SAMPLES_STATES; state++) {
        books->ns[state] += charge.ns[state];
        books->periods[state] +=
            ledger_periods(&books->ledger, state, charge.ns[state], books->period);
    }
}

static void take_at_random(struct books *books, uint64_t *seed)
{
    uint64_t span = random_below(seed, 9 * MS), choice = random_below(seed, 5);
    bool flag = random_below(seed, 2);
    struct timer_report report = {.has_perf = flag,
                                  .user = flag ? random_below(seed, 2) * MS : 0,
                                  .kernel = random_below(seed, 2) * span,
                                  .user_or_kernel = span};

    if (choice == 0)
        book(books, ledger_take_wait(&books->ledger, span, flag));
    else if (choice == 1)
        book(books, ledger_take_off(&books->ledger, span, flag));
    else if (choice < 4)
        book(books, ledger_take_running(&books->ledger, &report, 16 * MS));
}

Test(ledger, the_samples_add_up_whatever_is_taken_when)
{
    for (uint64_t round = 0, seed = 1; round < 200; round++) {
        struct books books = {.period = 1 + random_below(&seed, 10 * MS)};
        uint64_t running = 0, asleep = 0, starved = 0;

        for (int step = 0; step < 200; step++) {
            uint64_t ran = random_below(&seed, 5 * MS), slept = random_below(&seed, 5 * MS);
            uint64_t waited = random_below(&seed, 5 * MS);

            running += ran, asleep += slept, starved += waited;
            ledger_add(&books.ledger, ran + slept + waited, ran);
            ledger_divide_off(&books.ledger, waited);
            take_at_random(&books, &seed);
        }
        ledger_add(&books.ledger, MS, MS);
        book(&books, ledger_take_running(&books.ledger, &(struct timer_report){0}, 0));
        book(&books, ledger_take_off(&books.ledger, 0, false));
        cr_assert_eq(books.ns[SAMPLES_COMPUTING] + books.ns[SAMPLES_IN_KERNEL], running + MS);
        cr_assert_eq(books.ns[SAMPLES_ASLEEP], asleep);
        cr_assert_eq(books.ns[SAMPLES_STARVED], starved);
        for (int state = 0; state < SAMPLES_STATES; state++)
            cr_assert_eq(books.periods[state], (books.ns[state] + books.period / 2) / books.period);
    }
}

Test(ledger, what_perf_missed_waits_for_a_tick_in_the_kernel)
{
    struct timer_report user = {.has_perf = true, .user = MS};
    struct timer_report kernel = {.has_perf = true, .kernel = 4 * MS};
    struct ledger ledger = {0};

    ledger_add(&ledger, 7 * MS, 7 * MS);
    cr_assert_eq(ledger_take_running(&ledger, &user, 16 * MS).ns[SAMPLES_COMPUTING], MS);
    cr_assert_eq(ledger_take_running(&ledger, &kernel, 16 * MS).ns[SAMPLES_IN_KERNEL], 6 * MS);

    /* These signals were merged, since no tick has found the thread in the kernel. */
    ledger_add(&ledger, 100 * MS, 100 * MS);
    cr_assert_eq(ledger_take_running(&ledger, &user, 16 * MS).ns[SAMPLES_COMPUTING], 84 * MS);
}

Test(ledger, a_call_that_has_not_slept_takes_no_starved_time)
{
    struct ledger ledger = {.starved = 5 * MS};

    cr_assert_eq(ledger_take_wait(&ledger, 3 * MS, false).ns[SAMPLES_STARVED], 0);
    cr_assert_eq(ledger_take_wait(&ledger, 3 * MS, true).ns[SAMPLES_STARVED], 3 * MS);
}

Test(pace, the_rate_halves_as_the_time_doubles_down_to_ten_a_second)
{
    cr_assert_eq(SECOND / pace_interval_at(0), 250);
    cr_assert_eq(SECOND / pace_interval_at(20 * SECOND), 250);
    cr_assert_eq(SECOND / pace_interval_at(40 * SECOND), 125);
    cr_assert_eq(SECOND / pace_interval_at(86400 * SECOND), 10);
}

/* A loop of any few ticks must be met equally in each of them. */
Test(pace, samples_have_the_mean_interval_and_keep_step_with_no_loop)
{
    enum {
        DRAWS = 20000
    };
    uint64_t seed = 2;

    for (uint64_t mean = 6 * MS; mean <= 100 * MS; mean += 2 * MS) {
        for (uint64_t loop = 2; loop <= 5; loop++) {
            double in_first_tick = 0;
            uint64_t tick = 0;

            for (int draw = 0; draw < DRAWS; draw++) {
                tick += pace_draw_steps(&seed, mean, 4 * MS);
                in_first_tick += tick % loop == 0;
            }
            cr_assert(fabs((double)(tick * 4 * MS) / DRAWS / (double)mean - 1) < 0.02);
            cr_assert(fabs(in_first_tick / DRAWS - 1 / (double)loop) < 0.03);
        }
    }
}
