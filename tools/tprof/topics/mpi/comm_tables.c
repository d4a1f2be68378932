/* The tables of tprof mpi for communicators, and for the collectives on them. */
#include "common/base/sort.h"
#include "tools/tprof/topics/mpi/tables.h"

#include <string.h>

#define TEXT_ROWS 10

/* In the order of OTF2_CollectiveOp. */
static const char *const OPERATIONS[] = {"Barrier",
                                         "Bcast",
                                         "Gather",
                                         "Gatherv",
                                         "Scatter",
                                         "Scatterv",
                                         "Allgather",
                                         "Allgatherv",
                                         "Alltoall",
                                         "Alltoallv",
                                         "Alltoallw",
                                         "Allreduce",
                                         "Reduce",
                                         "Reduce_scatter",
                                         "Scan",
                                         "Exscan",
                                         "Reduce_scatter_block"};

/* The totals of a long run may be from a release that did not sum calls by communicator. */
static bool has_summed_calls(const struct mpi_traffic *traffic)
{
    EACH (usage, traffic->comms)
        if (usage->cost.calls > 0 || usage->cost.ticks > 0)
            return true;
    return traffic->comms.count == 0;
}

static bool knows_comms(const struct mpi_traffic *traffic)
{
    return !(traffic->omissions & OMITS_NEW_COMM);
}

static bool knows_calls(const struct mpi_traffic *traffic)
{
    return knows_comms(traffic) && !(traffic->omissions & OMITS_COMM) && has_summed_calls(traffic);
}

/* A function such as MPI_Start does not say which collective it starts. */
static json_t *collective_name(const struct trace *trace, struct totals_subject subject)
{
    const char *function = trace->functions.items[subject.start].name;
    unsigned operation = totals_form_operation(subject.form);

    if (operation >= COUNT_OF(OPERATIONS) || strcasestr(function, OPERATIONS[operation]) != NULL)
        return cell_text(function);
    return cell_format("%s (%s)", function, OPERATIONS[operation]);
}

static json_t *name_of(const struct mpi_report *mpi, const struct mpi_comm_usage *usage)
{
    return cell_text(knows_comms(mpi->traffic) ? trace_comm_text(mpi->trace, usage->subject.comm)
                                               : NULL);
}

static json_t *size_of(const struct mpi_report *mpi, const struct mpi_comm_usage *usage)
{
    if (!knows_comms(mpi->traffic))
        return json_null();
    return cell_count(comm_size(&mpi->trace->comms.items[usage->subject.comm]));
}

static json_t *sent_by_a_rank(const struct mpi_comm_usage *usage, unsigned omissions)
{
    return cell_number(omissions & OMITS_SENT ? NAN : (double)usage->cost.sent / usage->ranks);
}

static void add_communicators(const struct mpi_report *mpi)
{
    static const struct column columns[] = {
        {"name", "Communicator", UNIT_TEXT},
        {"size", "Size", UNIT_COUNT},
        COST_COLUMNS{"bytes_sent_per_rank", "Sent per rank", UNIT_BYTES},
        {0}};
    struct table *table = report_table(mpi->report, "communicators",
                                       "MPI by communicator, summed over ranks", columns);
    bool has_calls = knows_calls(mpi->traffic);

    table->text_rows = TEXT_ROWS;
    table->name_last = true;
    if (!knows_comms(mpi->traffic)) {
        table->if_empty = "n/a: this trace takes a duplicate for another communicator.";
        return;
    }
    EACH (usage, mpi->traffic->comms) {
        struct mpi_cost cost = usage->cost;

        cost.omissions = mpi->traffic->omissions;
        TABLE_ADD(table, name_of(mpi, usage), size_of(mpi, usage),
                  has_calls ? cell_count(cost.calls) : NULL,
                  has_calls ? cell_ticks(mpi->trace, (double)cost.ticks) : NULL,
                  has_calls ? cell_share(cost, mpi->span) : NULL, BYTES_CELLS(cost),
                  sent_by_a_rank(usage, cost.omissions));
    }
}

static void add_other_time(const struct mpi_report *mpi)
{
    const struct mpi_traffic *traffic = mpi->traffic;
    double rest = -(double)traffic->several_ticks;
    double known = knows_calls(traffic) ? 1 : NAN;

    EACH (usage, traffic->functions)
        rest += (double)usage->cost.ticks;
    EACH (usage, traffic->comms)
        rest -= (double)usage->cost.ticks;
    report_fact(mpi->report, "on_several_communicators_s",
                traffic->several_ticks > 0 ? "On several communicators" : NULL, UNIT_SECONDS,
                cell_ticks(mpi->trace, known * (double)traffic->several_ticks),
                "in calls that end requests on more than one");
    report_fact(mpi->report, "on_no_communicator_s", "On no known communicator", UNIT_SECONDS,
                cell_ticks(mpi->trace, known * fmax(rest, 0)),
                "such as MPI_Init, polls, and making communicators");
}

static void add_collectives(const struct mpi_report *mpi)
{
    static const struct column columns[] = {{"name", "Collective", UNIT_TEXT},
                                            COST_COLUMNS{"size", "Size", UNIT_COUNT},
                                            {"communicator", "Communicator", UNIT_TEXT},
                                            {0}};
    struct table *table = report_table(mpi->report, "collectives", "Collectives", columns);

    table->text_rows = TEXT_ROWS;
    table->if_empty =
        has_summed_calls(mpi->traffic) ? NULL : "n/a: this result's totals lack them.";
    EACH (usage, mpi->traffic->collectives) {
        struct mpi_cost cost = usage->cost;

        cost.calls = usage->collectives;
        cost.omissions = omissions_of_function(mpi->trace, usage->subject.start);
        TABLE_ADD(table, collective_name(mpi->trace, usage->subject),
                  COST_CELLS(mpi->trace, cost, mpi->span), size_of(mpi, usage),
                  name_of(mpi, usage));
    }
}

static void add_collective_sizes(const struct mpi_report *mpi)
{
    static const struct column columns[] = {{"name", "Collective", UNIT_TEXT},
                                            {"min_bytes", "From", UNIT_BYTES},
                                            {"max_bytes", NULL, UNIT_BYTES},
                                            {NULL, "Below", UNIT_BYTES},
                                            {"calls", "Calls", UNIT_COUNT},
                                            {"time_s", "Time", UNIT_SECONDS},
                                            {"bytes", NULL, UNIT_BYTES},
                                            {"bytes_sent_per_rank", "Sent per rank", UNIT_BYTES},
                                            {"size", "Size", UNIT_COUNT},
                                            {"communicator", "Communicator", UNIT_TEXT},
                                            {0}};
    struct table *table = report_table(mpi->report, "collective_sizes",
                                       "Sizes of collectives, in bytes that a rank moves", columns);

    table->text_rows = TEXT_ROWS;
    EACH (usage, mpi->traffic->collective_sizes) {
        unsigned size_class = totals_form_size_class(usage->subject.form);

        if (omissions_of_function(mpi->trace, usage->subject.start) & OMITS_SENT)
            continue;
        TABLE_ADD(table, collective_name(mpi->trace, usage->subject),
                  cell_count(class_least(size_class)), cell_count(class_most(size_class)),
                  cell_number((double)class_most(size_class) + 1), cell_count(usage->collectives),
                  cell_ticks(mpi->trace, (double)usage->cost.ticks),
                  cell_count(usage->cost.sent + usage->cost.received), sent_by_a_rank(usage, 0),
                  size_of(mpi, usage), name_of(mpi, usage));
    }
}

void add_comm_tables(const struct mpi_report *mpi)
{
    add_communicators(mpi);
    add_other_time(mpi);
    add_collectives(mpi);
    add_collective_sizes(mpi);
}
