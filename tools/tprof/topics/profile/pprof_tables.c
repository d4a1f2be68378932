/* tprof without a command: pprof's tables, with pprof's flags. */
#include "common/base/sort.h"
#include "tools/tprof/cli/command.h"
#include "tools/tprof/cli/notes.h"
#include "tools/tprof/output/pprof.h"
#include "tools/tprof/topics/profile/distributed/distributed.h"
#include "tools/tprof/topics/profile/profile.h"
#include "tools/tprof/topics/profile/sampled/functions.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#define SORT_FLAGS 7

static const struct command_option OPTIONS[] = {
    {"by-inclusive", 't', NULL, "sort by inclusive time, the default"},
    {"by-exclusive", 'm', NULL, "sort by exclusive time"},
    {"by-calls", 'c', NULL, "sort by the number of calls"},
    {"by-subrs", 'b', NULL, "sort by the number of calls made"},
    {"by-inclusive-call", 'i', NULL, "sort by inclusive time per call"},
    {"by-exclusive-call", 'e', NULL, "sort by exclusive time per call"},
    {"by-deviation", 'v', NULL, "sort by the standard deviation of a call's exclusive time"},
    {"reverse", 'r', NULL, "reverse the order"},
    {"summaries", 's', NULL, "print only the total and the mean"},
    {"plain", 'p', NULL, "print plain milliseconds"},
    {"rows", 'n', "N", "print N rows, and the sum of the others"},
    {"positions", 'a', NULL, "add each function's file and line to its name"},
    {"extremes", 'x', NULL, "add the minimum and the maximum over threads"},
    {"list", 'l', NULL, "only list the functions"},
    {"dump", 'd', NULL, "print in pprof's form for other programs"},
    {"file", 'f', "RESULT", "read this result"},
    {0}};

struct tables {
    const struct trace *trace;
    const struct profile *profile;
    struct sampled_profile sampled;
    char **names; /* for each function, and then for each as a sampled one */
    struct pprof_style style;
    bool dump, started;
};

static struct pprof_row to_pprof(const struct tables *tables, const struct profile_row *row)
{
    double rate = (double)tables->trace->ticks_per_second, calls = fmax((double)row->calls, 1);
    double mean = (double)row->exclusive / calls;

    return (struct pprof_row){tables->names[row->function],
                              (double)row->calls,
                              (double)row->subrs,
                              (double)(row->exclusive * 1e6L / rate),
                              (double)(row->inclusive * 1e6L / rate),
                              sqrt(fmax(0, row->squares / calls - mean * mean)) * 1e6 / rate};
}

static struct pprof_row sampled_to_pprof(const struct tables *tables, const struct sampled_row *row,
                                         double divisor)
{
    double time = row->seconds * 1e6 / divisor;

    return (struct pprof_row){
        tables->names[tables->trace->functions.count + row->function], NAN, NAN, time, time, 0};
}

static void add_row(struct pprof_table *table, struct pprof_row row)
{
    if (row.calls > 0 || row.inclusive > 0)
        *ARRAY_ADD(*table) = row;
}

/* Frees the table's rows. */
static void print_table(struct tables *tables, struct pprof_table table, const char *title,
                        const char *who)
{
    if (tables->dump) {
        pprof_dump(stdout, &table, &tables->style, who);
    } else {
        printf("%s%s:\n", tables->started ? "\n" : "", title);
        pprof_print(stdout, &table, &tables->style);
    }
    tables->started = true;
    free(table.items);
}

/* A thread may have run outside any recorded call, so its samples count too. */
static double base_of(const struct tables *tables, const struct thread_profile *thread)
{
    double longest = 0, sampled = 0;

    for (size_t i = 0; i < thread->count; i++)
        longest = fmax(longest, to_pprof(tables, &thread->rows[i]).inclusive);
    EACH (row, tables->sampled.threads[thread - tables->profile->threads.items])
        sampled += row->seconds * 1e6;
    return fmax(longest, sampled);
}

static struct pprof_table table_of_thread(const struct tables *tables,
                                          const struct thread_profile *thread)
{
    struct pprof_table table = {.base = base_of(tables, thread)};

    for (size_t i = 0; i < thread->count; i++)
        add_row(&table, to_pprof(tables, &thread->rows[i]));
    EACH (row, tables->sampled.threads[thread - tables->profile->threads.items])
        add_row(&table, sampled_to_pprof(tables, row, 1));
    return table;
}

static void print_threads(struct tables *tables)
{
    EACH (thread, tables->profile->threads) {
        const struct location *location = &tables->trace->locations.items[thread->location];
        char title[64], who[32];

        snprintf(title, sizeof title, "NODE %u;CONTEXT 0;THREAD %u", location->rank,
                 location->thread);
        snprintf(who, sizeof who, "%u,0,%u", location->rank, location->thread);
        print_table(tables, table_of_thread(tables, thread), title, who);
    }
}

static struct pprof_table table_of_sums(const struct tables *tables, double divisor)
{
    struct profile_totals totals = profile_totals(tables->profile, tables->trace);
    struct pprof_table table = {0};

    EACH (total, totals) {
        struct pprof_row row = to_pprof(tables, &total->sum);

        add_row(&table, (struct pprof_row){row.name, row.calls / divisor, row.subrs / divisor,
                                           row.exclusive / divisor, row.inclusive / divisor,
                                           row.deviation});
    }
    EACH (total, tables->sampled.totals)
        add_row(&table, sampled_to_pprof(tables, &total->sum, divisor));
    EACH (thread, tables->profile->threads)
        if (tables->trace->locations.items[thread->location].kind == LOCATION_THREAD)
            table.base += base_of(tables, thread) / divisor;
    profile_totals_free(&totals);
    return table;
}

/* `pick` is fmin or fmax. */
static struct pprof_table table_of_extremes(const struct tables *tables,
                                            double (*pick)(double, double))
{
    struct pprof_table all = {0}, table = {.base = NAN};
    struct map index = {0};
    ARRAY(size_t) threads = {0};

    EACH (thread, tables->profile->threads) {
        struct pprof_table own = table_of_thread(tables, thread);

        table.base = pick(table.base, own.base);
        EACH (a, own) {
            uint32_t row = map_number(&index, (uintptr_t)a->name);
            struct pprof_row *b = row < all.count ? &all.items[row] : ARRAY_ADD(all);

            if (ARRAY_RESERVE(threads, row + 1)[row]++ == 0)
                *b = *a;
            *b = (struct pprof_row){a->name,
                                    pick(a->calls, b->calls),
                                    pick(a->subrs, b->subrs),
                                    pick(a->exclusive, b->exclusive),
                                    pick(a->inclusive, b->inclusive),
                                    pick(a->deviation, b->deviation)};
        }
        free(own.items);
    }
    /* A thread that never calls a function has zeros, which are the minimum. */
    for (size_t i = 0; i < all.count; i++)
        if (threads.items[i] == tables->profile->threads.count || pick(0, 1) > 0)
            add_row(&table, all.items[i]);
    map_free(&index);
    free(threads.items);
    free(all.items);
    return table;
}

static void print_summaries(struct tables *tables, bool extremes)
{
    double threads = 0;

    EACH (thread, tables->profile->threads)
        threads += tables->trace->locations.items[thread->location].kind == LOCATION_THREAD;
    print_table(tables, table_of_sums(tables, 1), "FUNCTION SUMMARY (total)", "t");
    if (extremes) {
        print_table(tables, table_of_extremes(tables, fmin), "FUNCTION SUMMARY (min)", "min");
        print_table(tables, table_of_extremes(tables, fmax), "FUNCTION SUMMARY (max)", "max");
    }
    print_table(tables, table_of_sums(tables, fmax(threads, 1)), "FUNCTION SUMMARY (mean)", "m");
}

static void print_all(struct tables *tables, const struct call *call)
{
    bool only_summaries = call_option(call, "summaries") != NULL;
    struct pprof_table total = table_of_sums(tables, 1);

    if (call_option(call, "list") != NULL) {
        EACH (row, total)
            puts(row->name);
    } else {
        if (tables->dump)
            printf("default.dep\n%zu templated_functions\n"
                   "%%time         msec   total msec    #call   #subrs  usec/call name\n",
                   total.count);
        if (!only_summaries)
            print_threads(tables);
        if (only_summaries || tables->dump || tables->profile->threads.count > 1)
            print_summaries(tables, call_option(call, "extremes") != NULL);
    }
    free(total.items);
}

static struct pprof_style style_of(const struct call *call)
{
    struct pprof_style style = {'t', call_option(call, "reverse") != NULL,
                                call_option(call, "plain") != NULL,
                                (size_t)call_number(call, "rows", 0)};

    EACH (given, call->options)
        for (size_t i = 0; i < SORT_FLAGS; i++)
            if (strcmp(given->name, OPTIONS[i].name) == 0)
                style.order = OPTIONS[i].letter;
    return style;
}

static char *name_of(const struct function *function, bool with_position)
{
    if (!with_position || function->line == 0)
        return xstrdup(function->label);
    return xasprintf("%s [{%s} {%u,0}]%s", function->name, function->file, function->line,
                     function->label + strlen(function->name));
}

static void show(const struct call *call, struct trace *trace, const struct profile *profile)
{
    struct tables tables = {trace,
                            profile,
                            sampled_profile(trace, profile),
                            xcalloc(2 * trace->functions.count, sizeof(char *)),
                            style_of(call),
                            call_option(call, "dump") != NULL,
                            false};
    struct report *notes = report_new();

    for (size_t i = 0; i < trace->functions.count; i++)
        tables.names[i] = name_of(&trace->functions.items[i], call_option(call, "positions"));
    EACH (total, tables.sampled.totals)
        tables.names[trace->functions.count + total->sum.function] =
            xasprintf(SAMPLE_PREFIX "%s", tables.names[total->sum.function]);
    print_all(&tables, call);
    /* Scripts that read pprof's tables get nothing else on standard output. */
    report_gaps(notes, trace);
    report_samples_hint(notes, trace);
    fflush(stdout);
    report_print_notes(notes, "tprof: ", stderr);
    report_free(notes);
    sampled_profile_free(&tables.sampled);
    for (size_t i = 0; i < 2 * trace->functions.count; i++)
        free(tables.names[i]);
    free(tables.names);
}

/* Sorts the operands into the result and the list of nodes. A number is a node, unless it comes
 * first and is also the name of something. */
static int read_operands(const struct call *call, const char **path, char **nodes)
{
    for (size_t i = 0; i < call->operand_count; i++) {
        const char *word = call->operands[i];
        bool exists = access(word, F_OK) == 0;

        if (*word != '\0' && word[strspn(word, "0123456789")] == '\0' && !(exists && !*path)) {
            char *longer = xasprintf("%s%s%s", *nodes ?: "", *nodes != NULL ? "," : "", word);

            free(*nodes);
            *nodes = longer;
        } else if (command_find(word) != NULL && !exists) {
            return fail(STATUS_WRONG_CALL, "the command comes first: tprof %s [OPTIONS]", word);
        } else if (*path == NULL && !exists && strchr(word, '/') == NULL) {
            return fail(call->operand_count > 1 && i == 0 ? STATUS_WRONG_CALL : STATUS_BAD_RESULT,
                        "%s is no command, and no such result exists; see tprof --help", word);
        } else if (*path != NULL) {
            return fail(STATUS_WRONG_CALL,
                        "name one result, not %s and %s; tprof diff compares two", *path, word);
        } else {
            *path = word;
        }
    }
    if (*nodes != NULL && call->view.ranks != NULL)
        return fail(STATUS_WRONG_CALL, "give either --ranks or the numbers of nodes, not both");
    return STATUS_OK;
}

static int run_tables(const struct call *given)
{
    struct call call = *given;
    const char *path = call_option(given, "file");
    struct trace *trace = NULL;
    char *nodes = NULL;
    int status = read_operands(given, &path, &nodes);

    if (nodes != NULL)
        call.view.ranks = nodes;
    if (status == STATUS_OK)
        status = call_open(&call, path, &trace);
    if (status == STATUS_OK) {
        const struct profile *profile = distributed_profile(trace);

        stacks_with_calls(trace);
        status = check_reading(trace);
        if (status == STATUS_OK)
            show(&call, trace, profile);
    }
    trace_close(trace);
    free(nodes);
    return status;
}

static const struct command tables = {
    .name = "",
    .summary = "show where an MPI or OpenMP program spent its time",
    .description =
        "Reads what a program built with tracecc, or started with tracerun, has recorded. Start "
        "with tprof snapshot, which says what to look at first; tprof COMMAND --help describes a "
        "command.\n"
        "Without a command, prints the tables of TAU's pprof: one for each thread, then the total "
        "and the mean. Rows marked [SAMPLE] are estimates that divide the time of .application. "
        "Numbers after the result choose ranks. The options below are for these "
        "tables.",
    .operands = "[RESULT] [RANK...]",
    .options = OPTIONS,
    .run = run_tables,
    .takes_view = true,
    .is_distributed = true};
REGISTER_COMMAND(tables);
