#include "libtrace/record/metrics.h"

#include "libtrace/record/definitions.h"
#include "libtrace/record/emit.h"
#include "libtrace/record/lock.h"

#include <errno.h>
#include <stdio.h>

#define MAX_TEXT 120

bool (*metrics_reader)(uint64_t *values);
static uint32_t counter_metric, counter_count;

/* Needs the lock. */
static uint32_t define_metric(const char *const *names, const char *const *units, uint32_t count,
                              bool is_gauge)
{
    static char texts[TPROF_MAX_COUNTERS * 2 * (MAX_TEXT + 1)];
    struct spool_metric metric = {tprof_new_id(TPROF_ID_METRIC), is_gauge, count, 0};
    size_t used = 0;

    for (uint32_t i = 0; i < count; i++)
        used += 1 + (size_t)snprintf(texts + used, sizeof texts - used, "%.*s%c%.*s", MAX_TEXT,
                                     names[i], 0, MAX_TEXT, units[i]);
    define_and_remember(SPOOL_METRIC, &metric, sizeof metric, texts, used);
    return metric.id;
}

uint32_t tprof_define_gauge(const char *name, const char *unit)
{
    recorder_lock();

    uint32_t id = define_metric(&name, &unit, 1, true);

    recorder_unlock();
    return id;
}

void tprof_gauge(struct tprof_thread *thread, uint32_t gauge, uint64_t value)
{
    tprof_record(thread, SPOOL_GAUGE, &(struct spool_gauge){gauge, value},
                 sizeof(struct spool_gauge));
}

void tprof_count_with(const char *const *names, const char *const *units, uint32_t count,
                      bool (*read)(uint64_t *values))
{
    recorder_lock();
    if (metrics_reader == NULL && count > 0 && count <= TPROF_MAX_COUNTERS) {
        counter_metric = define_metric(names, units, count, false);
        counter_count = count;
        STORE(metrics_reader, read);
        recorder_new_epoch();
    }
    recorder_unlock();
}

void metrics_record_counters(struct tprof_thread *thread, uint64_t time)
{
    if (!metrics_have_counters() || thread != this_thread.location)
        return;

    uint64_t values[TPROF_MAX_COUNTERS];
    uintptr_t outer = guard_enter();
    bool is_held = tprof_hold();
    int saved = errno;

    if (metrics_reader(values)) {
        thread->stream.header->counters = counter_metric + 1;
        emit_record(thread, time, SPOOL_COUNTERS, values, counter_count * sizeof *values);
    }
    errno = saved;
    if (is_held)
        tprof_release();
    guard_leave(outer);
}
