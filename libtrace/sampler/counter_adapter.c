/* The adapter for --counters: gives each thread a meter, which the recorder reads. */
#include "common/base/perf.h"
#include "libtrace/adapter.h"
#include "libtrace/sampler/counter_papi.h"
#include "libtrace/sampler/counter_set.h"

#include <errno.h>

static struct event_list events;
static bool uses_papi, is_off;

static TPROF_THREAD_LOCAL struct {
    enum {
        UNSTARTED,
        COUNTING,
        ENDED
    } state;
    struct meter *meter; /* not here itself: a library that is loaded late gets little such room */
} self;

static void start_counting(void)
{
    if (self.state != UNSTARTED || is_off)
        return;

    bool is_held = tprof_hold();

    self.meter = self.meter != NULL ? self.meter : tprof_alloc(sizeof *self.meter);

    const char *obstacle = self.meter != NULL ? meter_start(self.meter, &events) : "out of memory";

    self.state = obstacle == NULL ? COUNTING : ENDED;
    if (obstacle != NULL)
        tprof_warn("some threads have no counters: %s", obstacle);
    if (is_held)
        tprof_release();
}

static void stop_counting(void)
{
    bool is_held = tprof_hold();

    if (self.state == COUNTING)
        meter_stop(self.meter);
    if (self.state == COUNTING && uses_papi)
        papi_leave_thread();
    self.state = ENDED;
    if (is_held)
        tprof_release();
}

static bool read_counters(uint64_t *values)
{
    start_counting();
    if (self.state != COUNTING)
        return false;
    if (meter_read(self.meter, values))
        return true;
    tprof_warn("a thread's counters could no longer be read, so its later counts are missing");
    self.state = ENDED;
    return false;
}

/* PAPI's state still refers to the parent's counters, and even letting go would stop those. */
static void forked(void)
{
    if (uses_papi) {
        is_off = true;
        self.state = ENDED;
        return;
    }
    stop_counting();
    self.state = UNSTARTED;
    start_counting();
}

/* The recorder takes a last reading next, if the thread has a location. */
static void process_end(void)
{
    if (self.state == COUNTING)
        tprof_thread();
}

static void start(void)
{
    static const struct tprof_observer observer = {.thread_begin = start_counting,
                                                   .thread_end = stop_counting,
                                                   .forked = forked,
                                                   .process_end = process_end};
    const char *names[TPROF_MAX_COUNTERS], *units[TPROF_MAX_COUNTERS];

    for (uint32_t i = 0; i < events.count; i++) {
        names[i] = events.items[i].name;
        units[i] = events.items[i].source == FROM_CLOCK ? "ns" : "#";
        uses_papi |= events.items[i].source == FROM_PAPI;
    }
    start_counting();
    tprof_observe(&observer);
    tprof_count_with(names, units, events.count, read_counters);
}

__attribute__((constructor)) static void begin(void)
{
    const char *list = tprof_settings()->counters;
    char problem[2 * MAX_EVENT_NAME];

    if (list == NULL)
        return;

    int saved = errno;
    bool is_held = tprof_hold();
    const char *obstacle = perf_hardware_obstacle();

    if (obstacle != NULL)
        tprof_property(PROPERTY_NO_HARDWARE_COUNTERS, "%s", obstacle);
    if (event_list_read(&events, list, problem, sizeof problem))
        start();
    else
        tprof_warn("no counters are recorded: %s; see `tracerun --list`", problem);
    if (is_held)
        tprof_release();
    errno = saved;
}
