#include "tools/tprof/diagnosis/binding.h"

#include "common/base/ranks.h"
#include "common/base/sort.h"
#include "tools/tprof/reader/gaps.h"

#include <math.h>
#include <sched.h>

/* The working threads of one host that have the same set of CPUs. */
struct bound {
    uint32_t host, set, threads;
};

struct sets {
    struct intern texts;
    ARRAY(cpu_set_t) all;
    uint64_t moment; /* only the threads that exist then count */
};

static cpu_set_t parse_set(const char *list)
{
    cpu_set_t set;

    CPU_ZERO(&set);
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (ranks_contain(list, cpu))
            CPU_SET(cpu, &set);
    return set;
}

double bound_cpus(const struct location *location)
{
    const char *list = property_text(&location->properties, PROPERTY_CPUS);

    if (list == NULL || ranks_check(list) != NULL)
        return NAN;

    cpu_set_t set = parse_set(list);

    return CPU_COUNT(&set);
}

/* A thread's beginning or its end. */
struct change {
    uint64_t time;
    int threads;
};

static int by_time(const void *left, const void *right)
{
    const struct change *a = left, *b = right;

    return COMPARE(a->time, b->time) ?: COMPARE(b->threads, a->threads);
}

/* When the most working threads exist. Those that follow one another crowd no processor. */
static uint64_t fullest_moment(const struct trace *trace, const struct waits *waits)
{
    ARRAY(struct change) changes = {0};
    uint64_t moment = 0;
    long threads = 0, most = 0;

    for (uint32_t i = 0; i < trace->locations.count; i++) {
        if (!is_worker(trace, waits, i))
            continue;
        *ARRAY_ADD(changes) = (struct change){trace->locations.items[i].found.first, 1};
        *ARRAY_ADD(changes) = (struct change){trace->locations.items[i].found.last, -1};
    }
    SORT(changes, by_time);
    EACH (change, changes) {
        threads += change->threads;
        if (threads > most) {
            most = threads;
            moment = change->time;
        }
    }
    free(changes.items);
    return moment;
}

/* NONE if the thread does no work at that moment, or its binding is unknown. */
static uint32_t set_of(struct sets *sets, const struct trace *trace, const struct waits *waits,
                       uint32_t location)
{
    const struct location *thread = &trace->locations.items[location];
    const char *list = property_text(&thread->properties, PROPERTY_CPUS);

    if (!is_worker(trace, waits, location) || thread->found.first > sets->moment ||
        thread->found.last < sets->moment || list == NULL || ranks_check(list) != NULL)
        return NONE;

    uint32_t index = intern_text(&sets->texts, list);

    if (index == sets->all.count)
        *ARRAY_ADD(sets->all) = parse_set(list);
    return CPU_COUNT(&sets->all.items[index]) > 0 ? index : NONE;
}

static bool is_within(const struct sets *sets, uint32_t inner, uint32_t outer)
{
    cpu_set_t both;

    CPU_AND(&both, &sets->all.items[inner], &sets->all.items[outer]);
    return CPU_EQUAL(&both, &sets->all.items[inner]);
}

static int by_host_and_set(const void *left, const void *right)
{
    const struct bound *a = left, *b = right;

    return COMPARE(a->host, b->host) ?: COMPARE(a->set, b->set);
}

static uint32_t host_of(const struct trace *trace, uint32_t location)
{
    return trace->processes.items[trace->locations.items[location].process].host;
}

/* Looks at the sets of one host. Returns the most crowded so far, which was `worst`. */
static uint32_t check_host(struct crowding *crowding, const struct sets *sets,
                           const struct bound *first, const struct bound *end, uint32_t worst)
{
    bool is_crowded = false;

    for (const struct bound *outer = first; outer < end; outer++) {
        uint32_t cpus = CPU_COUNT(&sets->all.items[outer->set]), threads = 0;

        for (const struct bound *inner = first; inner < end; inner++)
            threads += is_within(sets, inner->set, outer->set) ? inner->threads : 0;
        is_crowded |= threads > cpus;
        if (threads > cpus && (worst == NONE || (uint64_t)threads * crowding->cpu_count >
                                                    (uint64_t)crowding->threads * cpus)) {
            crowding->host = outer->host;
            crowding->cpu_count = cpus;
            crowding->threads = threads;
            worst = outer->set;
        }
    }
    crowding->crowded_hosts += is_crowded;
    return worst;
}

static void name_crowd(struct crowding *crowding, struct sets *sets, const struct trace *trace,
                       const struct waits *waits, uint32_t worst)
{
    bool *chosen = xcalloc(trace->processes.count, sizeof *chosen);
    uint32_t last = NONE;

    for (uint32_t i = 0; i < trace->locations.count; i++) {
        uint32_t set = set_of(sets, trace, waits, i);

        if (set == NONE || host_of(trace, i) != crowding->host)
            continue;
        crowding->host_ranks += trace->locations.items[i].process != last;
        crowding->host_threads++;
        last = trace->locations.items[i].process;
        if (!is_within(sets, set, worst))
            continue;
        if (!chosen[last])
            crowding->cpu_seconds +=
                property_number(&trace->processes.items[last].properties, PROPERTY_CPU_SECONDS);
        chosen[last] = true;
        crowding->process = last;
        if (set == worst)
            crowding->cpus = property_text(&trace->locations.items[i].properties, PROPERTY_CPUS);
    }
    crowding->ranks = name_ranks(trace, chosen);
    free(chosen);
}

struct crowding find_crowding(const struct trace *trace, const struct waits *waits)
{
    struct crowding crowding = {0};
    struct sets sets = {.moment = fullest_moment(trace, waits)};
    ARRAY(struct bound) all = {0};
    uint32_t worst = NONE;
    size_t kept = 0;

    for (uint32_t i = 0; i < trace->locations.count; i++) {
        uint32_t set = set_of(&sets, trace, waits, i);

        if (set != NONE && host_of(trace, i) != NONE)
            *ARRAY_ADD(all) = (struct bound){host_of(trace, i), set, 1};
    }
    SORT(all, by_host_and_set);
    EACH (bound, all) {
        if (kept > 0 && by_host_and_set(bound, &all.items[kept - 1]) == 0)
            all.items[kept - 1].threads++;
        else
            all.items[kept++] = *bound;
    }
    for (size_t first = 0, end = 1; end <= kept; end++)
        if (end == kept || all.items[end].host != all.items[first].host) {
            worst = check_host(&crowding, &sets, &all.items[first], &all.items[end], worst);
            first = end;
        }
    crowding.is_known = kept > 0;
    if (worst != NONE)
        name_crowd(&crowding, &sets, trace, waits, worst);
    intern_free(&sets.texts);
    free(sets.all.items);
    free(all.items);
    return crowding;
}
