#include "tools/tprof/output/pprof.h"

#include "common/base/sort.h"

#include <math.h>
#include <string.h>

static const char RULE[] =
    "---------------------------------------------------------------------------------------\n";
static const char HEADING[] =
    "%Time    Exclusive    Inclusive       #Call      #Subrs  Inclusive Name\n"
    "              msec   total msec                          usec/call\n";

struct pprof_time pprof_time(double microseconds, bool plain)
{
    struct pprof_time time;
    double exact = microseconds / 1000;
    unsigned long long whole = (unsigned long long)fmin(exact, 0x1p63), seconds = whole / 1000;

    if (plain)
        snprintf(time.text, sizeof time.text, "%.*f",
                 exact < 1     ? 3
                 : exact < 10  ? 2
                 : exact < 100 ? 1
                               : 0,
                 exact);
    else if (whole < 1)
        snprintf(time.text, sizeof time.text, "%.3G", exact);
    else if (seconds < 1)
        snprintf(time.text, sizeof time.text, "%llu", whole);
    else if (seconds < 60)
        snprintf(time.text, sizeof time.text, "%llu,%03llu", seconds, whole % 1000);
    else if (seconds < 3600)
        snprintf(time.text, sizeof time.text, "%llu:%02llu.%03llu", seconds / 60, seconds % 60,
                 whole % 1000);
    else
        snprintf(time.text, sizeof time.text, "%llu:%02llu:%02llu.%03llu", seconds / 3600,
                 seconds / 60 % 60, seconds % 60, whole % 1000);
    return time;
}

static double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

static double sort_key(const struct pprof_row *row, char order)
{
    switch (order) {
    case 'm':
        return row->exclusive;
    case 'c':
        return fmax(row->calls, 0);
    case 'b':
        return fmax(row->subrs, 0);
    case 'i':
        return ratio(row->inclusive, row->calls);
    case 'e':
        return ratio(row->exclusive, row->calls);
    case 'v':
        return row->deviation;
    default:
        return row->inclusive;
    }
}

static int by_style(const void *left, const void *right, void *context)
{
    const struct pprof_style *style = context;
    const struct pprof_row *a = left, *b = right;
    int order = COMPARE(sort_key(b, style->order), sort_key(a, style->order));

    return (style->reverse ? -order : order) ?: strcmp(a->name, b->name);
}

/* Sorts the rows, and sums those that are not to be shown into one. */
static void arrange(struct pprof_table *table, const struct pprof_style *style)
{
    struct pprof_row others = {.name = "-others-"};

    SORT_WITH(*table, by_style, style);
    if (style->rows == 0 || table->count <= style->rows)
        return;
    for (size_t i = style->rows; i < table->count; i++) {
        /* Its time is in a recorded row already. */
        if (isnan(table->items[i].calls))
            continue;
        others.calls += table->items[i].calls;
        others.subrs += table->items[i].subrs;
        others.exclusive += table->items[i].exclusive;
        others.inclusive += table->items[i].inclusive;
    }
    table->items[style->rows] = others;
    table->count = style->rows + 1;
}

static void print_row(FILE *out, const struct pprof_row *row, double base, bool plain)
{
    fprintf(out, "%5.1f %12s %12s ", 100 * ratio(row->inclusive, base),
            pprof_time(row->exclusive, plain).text, pprof_time(row->inclusive, plain).text);
    if (isnan(row->calls))
        fprintf(out, "%11s %11s %10s %s\n", "n/a", "n/a", "n/a", row->name);
    else
        fprintf(out, "%11G %11G %10.0f %s\n", row->calls, row->subrs,
                ratio(row->inclusive, row->calls), row->name);
}

void pprof_print(FILE *out, struct pprof_table *table, const struct pprof_style *style)
{
    arrange(table, style);
    fprintf(out, "%s%s%s", RULE, HEADING, RULE);
    EACH (row, *table)
        print_row(out, row, table->base, style->plain);
}

/* TAU's formats cannot escape a quote within a name. */
static void write_quoted(FILE *out, const char *name)
{
    fputc('"', out);
    for (const char *at = name; *at != '\0'; at++)
        fputc(*at == '"' ? '\'' : *at, out);
    fputc('"', out);
}

void pprof_dump(FILE *out, struct pprof_table *table, const struct pprof_style *style,
                const char *who)
{
    bool exclusive = style->order == 'm' || style->order == 'e';

    arrange(table, style);
    EACH (row, *table) {
        double time = exclusive ? row->exclusive : row->inclusive;

        fprintf(out, "%s %td ", who, row - table->items);
        write_quoted(out, row->name);
        fprintf(out, " %s %.16G %4.2f\n", exclusive ? "excl" : "incl", time,
                100 * ratio(time, table->base));
        print_row(out, row, table->base, style->plain);
    }
}
