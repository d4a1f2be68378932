#include "tools/tprof/diagnosis/course_chart.h"

#include "common/base/sort.h"
#include "tools/tprof/reader/summed.h"

#include <math.h>
#include <string.h>

#define CHART_WIDTH 84
#define WIDEST_COLUMN 3
#define LABEL_WIDTH 10
#define TIME_ROWS 10
#define MEMORY_ROWS 5

struct chart {
    const struct trace *trace;
    const struct course *course;
    double ranks;
    uint64_t most_rss;
    size_t column; /* its width */
    ARRAY(char) text;
};

/* The character of a slice at a `level` of the chart's height, from 0 to 1. */
typedef char painter(const struct chart *chart, const struct course_slice *slice, double level);

/* The ticks that a slice's full column stands for. A short last slice gets a lower one. */
static double full_column(const struct chart *chart, const struct course_slice *slice)
{
    const struct course_slice *before = slice - (slice > chart->course->slices.items);

    return fmax((double)(slice->end - slice->begin), (double)(before->end - before->begin));
}

static char paint_time(const struct chart *chart, const struct course_slice *slice, double level)
{
    static const struct {
        enum course_part part;
        char letter;
    } STACK[] = {{COURSE_MPI, 'M'},    {COURSE_MPI_IO, 'I'}, {COURSE_IO, 'I'},
                 {COURSE_OPENMP, 'O'}, {COURSE_OTHER, '.'},  {COURSE_PAUSED, 'p'}};
    double left = level * chart->ranks * full_column(chart, slice);

    for (size_t i = 0; i < COUNT_OF(STACK); i++)
        if ((left -= (double)slice->main[STACK[i].part]) < 0)
            return STACK[i].letter;
    return ' ';
}

static char paint_spread(const struct chart *chart, const struct course_slice *slice, double level)
{
    double spread = (double)(slice->most_mpi.value - slice->least_mpi.value);

    (void)level;
    return " 123456789"[(int)fmin(10 * spread / full_column(chart, slice), 9)];
}

static char paint_events(const struct chart *chart, const struct course_slice *slice, double level)
{
    double share = course_detail_share(chart->trace, slice);

    (void)level;
    return share == 1 ? '#' : share > 0 ? '+' : ' ';
}

static char paint_memory(const struct chart *chart, const struct course_slice *slice, double level)
{
    bool is_lowest = level < 1.0 / MEMORY_ROWS;

    if ((double)slice->most_rss.value > level * (double)chart->most_rss)
        return '#';
    if (!is_lowest || slice->most_mpi.rank == NONE)
        return ' ';
    return slice->most_rss.rank == NONE ? '?' : '_';
}

/* Takes over `text`. */
static void add_text(struct chart *chart, char *text)
{
    for (const char *at = text; *at != '\0'; at++)
        *ARRAY_ADD(chart->text) = *at;
    free(text);
}

/* `label` stands beside the top row. */
static void add_rows(struct chart *chart, const char *label, int rows, painter *paint)
{
    for (int row = rows; row > 0; row--) {
        add_text(chart, xasprintf("%*s |", LABEL_WIDTH, row == rows ? label : ""));
        EACH (slice, chart->course->slices)
            for (size_t i = 0; i < chart->column; i++)
                *ARRAY_ADD(chart->text) = paint(chart, slice, (row - 0.5) / rows);
        while (chart->text.count > 0 && chart->text.items[chart->text.count - 1] == ' ')
            chart->text.count--;
        *ARRAY_ADD(chart->text) = '\n';
    }
}

static struct words time_in_words(const struct chart *chart, uint64_t ticks)
{
    return in_words(UNIT_SECONDS, trace_seconds(chart->trace, (double)ticks));
}

/* Adds the axis of time, and hands the rows to the report. */
static void end_drawing(struct chart *chart, struct report *report)
{
    const struct course_slice *slices = chart->course->slices.items;
    size_t count = chart->course->slices.count;
    int width = (int)(count * chart->column);

    add_text(chart, xasprintf("%*s  %-*s %*s\n", LABEL_WIDTH, "", (width - 1) / 2,
                              time_in_words(chart, slices->begin).text, width / 2,
                              time_in_words(chart, slices[count - 1].end).text));
    *ARRAY_ADD(chart->text) = '\0';
    report_drawing(report, chart->text.items);
    chart->text.count = 0;
}

static void draw_time(struct chart *chart, struct report *report)
{
    bool has_spread = chart->trace->has_mpi && chart->ranks > 1, has_pause = false;
    bool has_gaps = trace_reads_totals(chart->trace);

    EACH (slice, chart->course->slices)
        has_pause |= slice->main[COURSE_PAUSED] > 0;
    report_heading(report, "Time of a rank's main thread, as a mean over ranks");
    add_rows(chart, "100%", TIME_ROWS, paint_time);
    if (has_spread)
        add_rows(chart, "Spread", 1, paint_spread);
    if (has_gaps)
        add_rows(chart, "Events", 1, paint_events);
    end_drawing(chart, report);
    report_paragraph(
        report, "  M is MPI, I file I/O, O a parallel region of OpenMP, %sand . all else.%s%s",
        has_pause ? "p a pause, " : "",
        has_spread ? " Spread is how far the ranks' times in MPI lie apart, in tenths of a slice."
                   : "",
        has_gaps ? " Events has # where all of a slice has single events, and + where a part has."
                 : "");
}

void draw_course(struct report *report, const struct trace *trace, const struct course *course)
{
    size_t column = CHART_WIDTH / course->slices.count ?: 1;
    struct chart chart = {trace, course, trace_selected_ranks(trace),
                          .column = column < WIDEST_COLUMN ? column : WIDEST_COLUMN};

    EACH (slice, course->slices)
        if (slice->most_rss.value > chart.most_rss)
            chart.most_rss = slice->most_rss.value;
    draw_time(&chart, report);
    report_heading(report, "Resident memory of the largest rank (? is not measured)");
    if (chart.most_rss > 0) {
        add_rows(&chart, in_words(UNIT_BYTES, (double)chart.most_rss).text, MEMORY_ROWS,
                 paint_memory);
        end_drawing(&chart, report);
    } else {
        report_paragraph(report, "  n/a: the result has no reading from this time.");
    }
    free(chart.text.items);
}
