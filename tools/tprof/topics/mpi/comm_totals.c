#include "tools/tprof/topics/mpi/comm_totals.h"

#include "common/base/sort.h"
#include "tools/tprof/topics/mpi/call_totals.h"

#include <string.h>

struct mpi_comm_usage *comm_usage_of(struct comm_table *table, struct totals_subject subject)
{
    bool is_new = false;

    if (table->rows.count == 0 ||
        memcmp(&table->rows.items[table->latest].subject, &subject, sizeof subject) != 0)
        table->latest = intern(&table->index, &subject, sizeof subject, &is_new);
    if (is_new)
        *ARRAY_ADD(table->rows) = (struct mpi_comm_usage){.subject = subject};
    return &table->rows.items[table->latest];
}

struct totals_subject collective_subject(const struct event *end, uint32_t function)
{
    if (end->mpi.op >= OTF2_COLLECTIVE_OP_CREATE_HANDLE)
        return (struct totals_subject){.comm = end->mpi.comm};
    return (struct totals_subject){end->mpi.comm, function,
                                   totals_form(end->mpi.op, end->mpi.bytes, end->mpi.received)};
}

static void add_usage(struct comm_table *table, struct totals_subject subject,
                      const struct mpi_comm_usage *part)
{
    struct mpi_comm_usage *sum = comm_usage_of(table, subject);

    add_cost(&sum->cost, part->cost);
    sum->collectives += part->collectives;
}

void comm_table_join(struct comm_table *sum, const struct comm_table *part)
{
    EACH (usage, part->rows)
        add_usage(sum, usage->subject, usage);
}

void comm_table_free(struct comm_table *table)
{
    intern_free(&table->index);
    free(table->rows.items);
}

/* The trace keeps equal texts at one address. */
void comm_sums_begin(struct comm_sums *sums, const struct trace *trace)
{
    struct intern kinds = {0};
    uint32_t *firsts = xcalloc(trace->comms.count, sizeof *firsts);

    sums->first_alike = xcalloc(trace->comms.count, sizeof *sums->first_alike);
    for (uint32_t i = 0; i < trace->comms.count; i++) {
        uint64_t key[] = {(uintptr_t)trace_comm_text(trace, i), comm_size(&trace->comms.items[i])};
        bool is_new;
        uint32_t kind = intern(&kinds, key, sizeof key, &is_new);

        if (is_new)
            firsts[kind] = i;
        sums->first_alike[i] = firsts[kind];
    }
    intern_free(&kinds);
    free(firsts);
}

static void add_rank(struct comm_table *sum, struct comm_table *process)
{
    EACH (usage, process->rows) {
        add_usage(sum, usage->subject, usage);
        comm_usage_of(sum, usage->subject)->ranks++;
    }
    comm_table_free(process);
}

/* Making and freeing a communicator leaves such a row in totals. */
static bool is_empty(const struct mpi_comm_usage *usage)
{
    const struct mpi_cost *cost = &usage->cost;

    return (cost->calls | cost->ticks | cost->sent | cost->received | usage->collectives) == 0;
}

void comm_sums_add_process(struct comm_sums *sums, const struct comm_table *process)
{
    struct comm_table comms = {0}, collectives = {0}, sizes = {0};

    EACH (usage, process->rows) {
        struct totals_subject subject = usage->subject;

        if (subject.form == TOTALS_ON_SEVERAL) {
            sums->several_ticks += usage->cost.ticks;
            continue;
        }
        if (is_empty(usage))
            continue;
        subject.comm = sums->first_alike[subject.comm];
        add_usage(&comms, (struct totals_subject){.comm = subject.comm}, usage);
        if (subject.form < TOTALS_FIRST_FORM)
            continue;
        add_usage(&sizes, subject, usage);
        subject.form -= totals_form_size_class(subject.form);
        add_usage(&collectives, subject, usage);
    }
    add_rank(&sums->comms, &comms);
    add_rank(&sums->collectives, &collectives);
    add_rank(&sums->sizes, &sizes);
}

static int by_time(const void *left, const void *right)
{
    const struct mpi_comm_usage *a = left, *b = right;

    return COMPARE(b->cost.ticks, a->cost.ticks) ?: COMPARE(a->subject.comm, b->subject.comm) ?:
           COMPARE(a->subject.start, b->subject.start) ?: COMPARE(a->subject.form, b->subject.form);
}

static mpi_comm_usages sorted_usages(struct comm_table *table)
{
    intern_free(&table->index);
    SORT(table->rows, by_time);
    return table->rows;
}

void comm_sums_end(struct comm_sums *sums, struct mpi_traffic *traffic)
{
    traffic->comms = sorted_usages(&sums->comms);
    traffic->collectives = sorted_usages(&sums->collectives);
    traffic->collective_sizes = sorted_usages(&sums->sizes);
    traffic->several_ticks = sums->several_ticks;
    free(sums->first_alike);
    *sums = (struct comm_sums){0};
}
