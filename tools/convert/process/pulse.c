#include "tools/convert/process/pulse.h"

#include "common/format/clock.h"
#include "common/format/identity.h"
#include "common/format/names.h"
#include "common/format/usage.h"
#include "tools/convert/digest.h"
#include "tools/convert/process/event_file.h"
#include "tools/convert/process/spool_header.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#define NAP_MICROSECONDS 2000
/* A pulse that is older than this was not the last: the watcher has stopped. */
#define MAX_AGE_SECONDS 2
/* The text of a reading has two numbers of up to 40 bits, and a blank after each. */
#define READING_TEXT_SIZE 28

static bool watcher_has_work(const char *folder, const struct spool_identity *self)
{
    struct spool_header found;
    const struct spool_process_file *file = &found.file;

    if (spool_header_read(folder, &found) != HEADER_GOOD || !lacks_proper_end(&file->header) ||
        file->pulse.ending != SPOOL_NOT_ENDED)
        return false;

    struct spool_identity watcher = file->header.identity;

    watcher.pid = file->pulse.watcher_pid;
    watcher.start_time = file->pulse.watcher_start_time;
    return identity_liveness(&file->header.identity, self) == IS_GONE &&
           identity_liveness(&watcher, self) == IS_ALIVE;
}

void pulse_await(const char *folder, const struct spool_identity *self, uint64_t deadline_ns)
{
    while (watcher_has_work(folder, self) && clock_ns(CLOCK_MONOTONIC) < deadline_ns)
        usleep(NAP_MICROSECONDS);
}

bool pulse_extend_life(const struct spool_pulse *pulse, struct spool_process *header)
{
    const struct spool_anchor *alive = &pulse->alive;
    double rate = clock_rate(&header->first, alive);

    if (rate == 0 || alive->ticks - header->first.ticks > MAX_RUN_TICKS)
        return false;
    if (alive->ticks > header->last.ticks)
        header->last = *alive;
    if (alive->ticks > header->end_time)
        header->end_time = alive->ticks;
    if ((double)(header->end_time - alive->ticks) > MAX_AGE_SECONDS * rate)
        return false;
    header->peak_rss_bytes = pulse->peak_rss_bytes;
    header->peak_virtual_bytes = pulse->peak_virtual_bytes;
    header->cpu_ns = pulse->cpu_ns;
    return true;
}

void pulse_set_ending(const struct spool_pulse *pulse, struct spool_process *header)
{
    header->state = SPOOL_DIED;
    if (pulse->ending == SPOOL_ENDED_SOMEHOW && pulse->exits_unseen)
        header->state = SPOOL_EXITED_OR_DIED;
    if (pulse->ending == SPOOL_ENDED_BY_EXIT)
        header->state = SPOOL_EXITED;
    header->exit_status = pulse->exit_status;
}

/* A peak that is higher at the end than at the last look lies between the two. Returns that as a
 * reading, unless the look is long ago. */
static struct spool_reading last_peak(const struct spool_pulse *pulse,
                                      const struct spool_process *header)
{
    double rate = clock_rate(&header->first, &pulse->alive);

    if (rate == 0 || header->peak_rss_bytes <= pulse->peak_rss_bytes ||
        (double)(header->end_time - pulse->alive.ticks) > MAX_AGE_SECONDS * rate)
        return (struct spool_reading){0};

    double age_ms = 1000 * (double)(header->end_time - header->first.ticks) / rate;

    return (struct spool_reading){age_ms < 0x1p40 ? (uint64_t)age_ms : UINT64_MAX,
                                  header->peak_rss_bytes};
}

/* `last` follows the readings. The property has their values in multiples of `unit`. */
static void add_readings(struct records *digest, const char *name, uint64_t unit,
                         const struct spool_readings *readings, struct spool_reading last)
{
    char text[(READING_STEPS + 1) * READING_TEXT_SIZE + 1];
    uint64_t age_ms = 0;
    size_t size = 0;

    for (size_t i = 0; i <= READING_STEPS; i++) {
        struct spool_reading reading = i < READING_STEPS ? readings->steps[i] : last;
        uint64_t value = reading.value / unit;

        /* The watcher may have been rewriting the steps while they were read. */
        if (reading.value == 0 || reading.age_ms < age_ms || (value | reading.age_ms) >> 40 != 0)
            continue;
        size += (size_t)snprintf(text + size, sizeof text - size, "%s%" PRIu64 " %" PRIu64,
                                 size > 0 ? " " : "", reading.age_ms - age_ms, value);
        age_ms = reading.age_ms;
    }
    if (size > 0)
        digest_add_property(digest, name, text);
}

void pulse_add_readings(const struct spool_pulse *pulse, const struct spool_process *header,
                        struct records *digest)
{
    char count[READING_TEXT_SIZE];

    add_readings(digest, PROPERTY_RSS_READINGS, 1024, &pulse->rss, last_peak(pulse, header));
    add_readings(digest, PROPERTY_STARVED_READINGS, 1000000, &pulse->starved,
                 (struct spool_reading){0});
    snprintf(count, sizeof count, "%" PRIu64, pulse->usable_cpus);
    if (pulse->usable_cpus > 0)
        digest_add_property(digest, PROPERTY_USABLE_CPUS, count);
}
