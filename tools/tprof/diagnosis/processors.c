#include "tools/tprof/diagnosis/processors.h"

#include <stdlib.h>

/* About how many ranks the line "Bound to CPUs" names. */
#define NAMED_BINDINGS 4

void snapshot_binding_table(const struct snapshot *snapshot, const struct overview *overview)
{
    static const struct column COLUMNS[] = {{"rank", NULL, UNIT_ID},
                                            {"thread", NULL, UNIT_ID},
                                            {"host", NULL, UNIT_TEXT},
                                            {"cpus", NULL, UNIT_TEXT},
                                            {0}};
    const struct trace *trace = snapshot->trace;
    struct table *table = report_table(snapshot->report, "binding", NULL, COLUMNS);

    table->not_in_text = true;
    for (uint32_t i = 0; i < trace->locations.count; i++) {
        const struct location *location = &trace->locations.items[i];
        uint32_t host = trace->processes.items[location->process].host;

        if (is_worker(trace, overview->waits, i))
            TABLE_ADD(table, cell_id(location->rank), cell_id(location->thread),
                      cell_text(host != NONE ? trace->hosts.items[host] : NULL),
                      cell_text(property_text(&location->properties, PROPERTY_CPUS)));
    }
}

/* "rank 0: 0 | 1; rank 1: 2 | 3", with the CPUs of each working thread unless all have the same. */
static json_t *binding_in_words(const struct snapshot *snapshot, const struct overview *overview)
{
    const struct trace *trace = snapshot->trace;
    const char *last = NULL;
    uint32_t rank = NONE, named = 0;
    char *text = xstrdup("");

    for (uint32_t i = 0; i < trace->locations.count && named <= 2 * NAMED_BINDINGS; i++) {
        const struct location *location = &trace->locations.items[i];
        const char *cpus = property_text(&location->properties, PROPERTY_CPUS);
        char *longer;

        if (cpus == NULL || !is_worker(trace, overview->waits, i) ||
            (location->rank == rank && cpus == last))
            continue;
        named += location->rank == rank ? 1 : 2;
        if (named > 2 * NAMED_BINDINGS)
            longer = xasprintf("%s; more with --table binding", text);
        else if (location->rank == rank)
            longer = xasprintf("%s | %s", text, cpus);
        else
            longer =
                xasprintf("%s%srank %u: %s", text, rank != NONE ? "; " : "", location->rank, cpus);
        free(text);
        text = longer;
        rank = location->rank;
        last = cpus;
    }

    json_t *cell = cell_text(rank != NONE ? text : NULL);

    free(text);
    return cell;
}

void snapshot_processors(const struct snapshot *snapshot, const struct overview *overview)
{
    const struct crowding *crowding = &overview->crowding;
    const struct contention *contention = &overview->contention;
    uint32_t worst =
        contention->worst != NONE ? snapshot->trace->processes.items[contention->worst].rank : NONE;

    snapshot_add(snapshot, "cpu_use", "CPU use", UNIT_FRACTION, overview->cpu_use,
                 "of the working threads' time, busy waiting included");
    snapshot_add_hidden(snapshot, "cpu_s", UNIT_SECONDS, overview->cpu_seconds);
    snapshot_add(snapshot, "contention.time_s", "CPU contention", UNIT_SECONDS, contention->longest,
                 "ready but not running, on the worst rank (%u)", worst);
    report_fact(snapshot->report, "contention.rank", NULL, UNIT_ID, cell_id(worst), NULL);
    report_fact(snapshot->report, NULL, "Bound to CPUs", UNIT_TEXT,
                binding_in_words(snapshot, overview), NULL);
    report_fact(snapshot->report, "shares_cores", NULL, UNIT_FLAG,
                crowding->is_known ? json_boolean(crowding->cpus != NULL) : json_null(), NULL);
}
