/* The adapter for --counters, libtrace-counters.so. It gives each thread a counter set, which the
 * recorder reads at each entry and exit. */
#include "common/base/perf.h"
#include "common/base/sys.h"
#include "libtrace/adapter.h"
#include "libtrace/sampler/counter_papi.h"
#include "libtrace/sampler/counter_set.h"

#include <errno.h>
#include <sys/mman.h>

static struct event_list events;
static bool uses_papi, is_off;

static TPROF_THREAD_LOCAL struct {
    enum {
        UNSTARTED,
        COUNTING,
        ENDED
    } state;
    /* A pointer, because a library that is loaded late gets little thread-local storage. */
    struct counter_set *set;
} this_thread;

/* A bit for each event that the result knows to be incomplete in this process. */
static uint32_t incomplete;

/* Has the reports print n/a for the events of a source, or for all if it is EVENT_SOURCES. */
static void mark_incomplete(enum event_source source)
{
    for (uint32_t i = 0; i < events.count; i++)
        if ((source == EVENT_SOURCES || events.items[i].source == source) &&
            !(__atomic_load_n(&incomplete, __ATOMIC_RELAXED) >> i & 1) &&
            !(__atomic_fetch_or(&incomplete, 1U << i, __ATOMIC_RELAXED) >> i & 1))
            tprof_property(PROPERTY_INCOMPLETE_COUNTER, "%s", events.items[i].name);
}

static void start_counting(void)
{
    if (this_thread.state != UNSTARTED || is_off)
        return;

    bool is_held = tprof_hold();

    long memory =
        sys_map(-1, sizeof *this_thread.set, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS);

    this_thread.set = memory > 0 ? (struct counter_set *)memory : NULL;

    const char *obstacle =
        this_thread.set != NULL ? counter_set_start(this_thread.set, &events) : "out of memory";

    this_thread.state = obstacle == NULL ? COUNTING : ENDED;
    if (obstacle != NULL) {
        tprof_warn("some threads have no counters, so the counts are n/a: %s", obstacle);
        mark_incomplete(EVENT_SOURCES);
    }
    if (is_held)
        tprof_release();
}

static void stop_counting(void)
{
    bool is_held = tprof_hold();

    if (this_thread.state == COUNTING)
        counter_set_stop(this_thread.set);
    if (this_thread.state == COUNTING && uses_papi)
        papi_leave_thread();
    if (this_thread.set != NULL)
        SYS(munmap, this_thread.set, sizeof *this_thread.set);
    this_thread.set = NULL;
    this_thread.state = ENDED;
    if (is_held)
        tprof_release();
}

static bool read_counters(uint64_t *values)
{
    start_counting();
    if (this_thread.state != COUNTING)
        return false;
    if (counter_set_read(this_thread.set, values)) {
        if (this_thread.set->has_gap)
            tprof_note("perf's counters had to be opened again, as when the program closes their "
                       "descriptors, so some events were not counted");
        if (this_thread.set->has_missed) {
            tprof_warn("perf's events were counted only part of the time, so their counts are n/a: "
                       "%s",
                       core_kinds()->count > 1 && this_thread.set->perf.group_count == 1
                           ? "they work on only one kind of this processor's cores; bind the "
                             "program to those, or name other events"
                           : "something else has used the processor's counters");
            mark_incomplete(FROM_PERF);
        }
        return true;
    }
    tprof_warn("a thread's counters could no longer be read, so the counts are n/a");
    mark_incomplete(EVENT_SOURCES);
    this_thread.state = ENDED;
    return false;
}

/* A child cannot count with PAPI. PAPI's state still refers to the parent's counters, and even
 * releasing it would stop those. */
static void forked(void)
{
    if (uses_papi) {
        is_off = true;
        this_thread.state = ENDED;
        return;
    }
    stop_counting();
    incomplete = 0;
    this_thread.state = UNSTARTED;
    start_counting();
}

/* The recorder takes a last reading next, but only if the thread has a location, so give it one. */
static void process_end(void)
{
    if (this_thread.state == COUNTING)
        tprof_thread();
}

static void start(void)
{
    static const struct tprof_observer observer = {.thread_begin = start_counting,
                                                   .thread_end = stop_counting,
                                                   .forked = forked,
                                                   .process_end = process_end};
    const char *names[TPROF_MAX_COUNTERS], *units[TPROF_MAX_COUNTERS];

    core_kinds(); /* its first call allocates, which a hook must not */
    for (uint32_t i = 0; i < events.count; i++) {
        names[i] = events.items[i].name;
        units[i] = events.items[i].source == FROM_CLOCK ? "ns" : "#";
        uses_papi |= events.items[i].source == FROM_PAPI;
    }
    if (uses_papi && core_kinds()->count > 1)
        tprof_warn("this processor has several kinds of core, and an event of PAPI counts on only "
                   "one; its counts are too low unless the program is bound to that kind");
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
