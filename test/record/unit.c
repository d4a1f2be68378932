/* The recorder's and the converter's parts by themselves, under the sanitizers. */
#include "common/format/identity.h"
#include "common/format/pack.h"
#include "common/settings/settings.h"
#include "test/support/random.h"
#include "tools/convert/records.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int complaints;

static void count_complaint(const struct setting *setting, const char *value, const char *why)
{
    (void)setting, (void)value, (void)why;
    complaints++;
}

static struct tprof_settings with(const char *variable, const char *value)
{
    struct tprof_settings settings;

    complaints = 0;
    setenv(variable, value, 1);
    settings_read(&settings, count_complaint);
    unsetenv(variable);
    return settings;
}

Test(settings, take_values_as_people_type_them)
{
    static const char *const sizes[] = {"1.5G", "1.5g", " 1.5 GiB\r", "1536MB", "1610612736"};
    uint32_t standard = with("TPROF_COLLECT", "").collect;

    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        cr_assert_eq(with("TPROF_MAX_SIZE", sizes[i]).max_size, 1610612736, "%s", sizes[i]);
    cr_assert_not(with("TPROF_THROTTLE", " OFF\r").throttle);
    cr_assert(with("TPROF_QUIET", "Yes").quiet);
    cr_assert(with("TPROF_CLOCK", "MONOTONIC").monotonic);
    cr_assert_eq(with("TPROF_SAMPLE_RATE", "250 Hz").sample_rate, 250);
    cr_assert_eq(with("TPROF_COLLECT", "Samples, -IO,").collect,
                 (standard | 1U << TPROF_COLLECT_SAMPLES) & ~(1U << TPROF_COLLECT_IO));
    cr_assert_eq(complaints, 0);
}

Test(settings, that_are_wrong_keep_their_default)
{
    static const char *const sizes[] = {"1,5G", "G", "-1G", "1e9", "10", "99999999999T", "1.2.3M"};

    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        cr_assert(with("TPROF_MAX_SIZE", sizes[i]).max_size == 0 && complaints == 1, "%s",
                  sizes[i]);
    cr_assert(with("TPROF_THROTTLE", "maybe").throttle && complaints == 1);
    cr_assert(with("TPROF_SAMPLE_RATE", "1.000").sample_rate == 1000 && complaints == 1);
    cr_assert_eq(with("TPROF_COLLECT", "-io,nothing").collect, with("TPROF_COLLECT", "").collect);
}

Test(packing, gives_back_any_words)
{
    for (uint64_t round = 0, seed = 2; round < 300; round++) {
        size_t count = random_below(&seed, 5 * PACK_BLOCK), done = 0, words = 0;
        uint64_t *original = xcalloc(count, sizeof *original), block[PACK_BLOCK];
        uint8_t *bytes = xcalloc(PACK_BOUND(count), 1);
        uint64_t mask = random_below(&seed, UINT64_MAX) >> random_below(&seed, 64);

        for (size_t i = 0; i < count; i++)
            original[i] = random_below(&seed, UINT64_MAX) & mask << round % 3 * 16;
        for (size_t size = pack(original, count, bytes), at = 0; at < size; done += words) {
            size_t taken = unpack_block(bytes + at, size - at, block, &words);

            cr_assert(taken > 0 && done + words <= count);
            cr_assert_arr_eq(block, original + done, words * sizeof *block);
            cr_assert_eq(unpack_block(bytes + at, taken - 1, block, &(size_t){0}), 0);
            at += taken;
        }
        cr_assert_eq(done, count);
        free(original);
        free(bytes);
    }
}

Test(definitions, that_are_cut_end_the_sequence)
{
    struct records records = {0};
    struct record record;
    size_t cursor = 0;

    records_add(&records, 7, "abc", 3, "de", 3);
    records_add(&records, 8, "no terminator", 13, NULL, 0);
    cr_assert(records_next(&records, &cursor, &record) && record.kind == 7 && record.size == 6);
    cr_assert_str_eq(record_text(&record, 1), "bcde");
    cr_assert(records_next(&records, &(size_t){cursor}, &record));
    cr_assert_str_eq(record_text(&record, 0), "");
    records.words.count--;
    cr_assert_not(records_next(&records, &cursor, &record));
    records_free(&records);
}

Test(liveness, is_known_only_on_this_host)
{
    struct spool_identity self, other;

    identity_of_self(&self);
    cr_assert_eq(identity_liveness(&self, &self), IS_ALIVE);
    other = self;
    other.start_time--;
    cr_assert_eq(identity_liveness(&other, &self), IS_GONE, "its id was given out again");
    other = self;
    other.boot[0] = 'x';
    cr_assert_eq(identity_liveness(&other, &self), IS_GONE, "the host has been restarted");
    other.host[0] = '?';
    cr_assert_eq(identity_liveness(&other, &self), MAY_BE_ALIVE);
}
