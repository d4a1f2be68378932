#include "tools/convert/process/pulse.h"

#include "common/format/clock.h"
#include "common/format/identity.h"
#include "tools/convert/process/event_file.h"
#include "tools/convert/process/spool_files.h"

#include <unistd.h>

#define NAP_MICROSECONDS 2000
/* A pulse that is older than this was not the last: the watcher has stopped. */
#define MAX_AGE_SECONDS 2

static bool watcher_has_work(const char *folder, const struct spool_identity *self)
{
    struct spool_process_file file;
    bool is_stranded;

    if (spool_files_read(folder, &file, &is_stranded) != HEADER_GOOD ||
        !lacks_proper_end(&file.header) || file.pulse.ending != SPOOL_NOT_ENDED)
        return false;

    struct spool_identity watcher = file.header.identity;

    watcher.pid = file.pulse.watcher_pid;
    watcher.start_time = file.pulse.watcher_start_time;
    return identity_liveness(&file.header.identity, self) == IS_GONE &&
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
