/* tprof memory: which lines allocated the heap. */
#include "tools/tprof/cli/command.h"
#include "common/base/sort.h"
#include "common/symbols/shorten.h"
#include "tools/tprof/output/cells.h"
#include "tools/tprof/topics/memory/curve.h"
#include "tools/tprof/topics/memory/objects.h"

#include <math.h>
#include <string.h>

#define CHART_WIDTH 64
#define CHART_HEIGHT 8
#define LABEL_WIDTH 12
#define SHORT_NAME 48

static uint32_t rank_of(const struct trace *trace, uint32_t process)
{
    return trace->processes.items[process].rank;
}

static json_t *cell_short_name(const char *name)
{
    char *text = shorten_name(name, SHORTEN_TO_NAME);
    json_t *cell = cell_format("%.*s", SHORT_NAME, text);

    free(text);
    return cell;
}

/* The sums are known only for the whole run. */
static json_t *cell_sum(const struct heap_objects *heap, uint64_t sum)
{
    return heap->has_sums ? cell_count(sum) : json_null();
}

/* When the saved sizes first reach their highest. */
static double peak_ticks(const struct heap_curve *curve)
{
    const struct heap_point *highest = NULL;

    for (size_t i = 0; curve != NULL && i < curve->count; i++)
        if (highest == NULL || curve->points[i].bytes > highest->bytes)
            highest = &curve->points[i];
    return highest != NULL ? (double)highest->time : NAN;
}

static void report_totals(struct report *report, const struct trace *trace,
                          const struct heap_objects *heap, const struct heap_curves *curves)
{
    const struct heap_process *highest = heap->processes.count > 0 ? heap->processes.items : NULL;
    bool has_several = heap->processes.count > 1;
    const char *summed = has_several && heap->has_sums ? "summed over ranks" : NULL;

    report_fact(report, "peak_bytes", "Peak of the heap", UNIT_BYTES,
                highest ? cell_count(highest->amounts.peak_bytes) : json_null(),
                highest && !heap->has_sums ? "an estimate" : NULL);
    if (highest != NULL && !heap->has_sums)
        report_mark_estimated(report);
    report_fact(report, "peak_rank", has_several ? "On rank" : NULL, UNIT_ID,
                cell_id(highest ? rank_of(trace, highest->process) : NONE), NULL);
    report_fact(
        report, "peak_time_s", "Reached at", UNIT_SECONDS,
        cell_ticks(trace, peak_ticks(highest ? curves->of_process[highest->process] : NULL)),
        highest ? "approximately" : NULL);
    report_fact(report, "allocations", "Allocations", UNIT_COUNT, cell_sum(heap, heap->all.count),
                summed);
    report_fact(report, "allocated_bytes", "Allocated", UNIT_BYTES, cell_sum(heap, heap->all.bytes),
                summed);
    report_fact(report, "never_freed_bytes", "Never freed", UNIT_BYTES,
                cell_sum(heap, heap->all.never_freed_bytes), summed);
}

static void report_objects(struct report *report, const struct trace *trace,
                           const struct heap_objects *heap)
{
    static const struct column columns[] = {{"peak_bytes", "At the peak", UNIT_BYTES},
                                            {"peak_share", "Share", UNIT_FRACTION},
                                            {"count", "Count", UNIT_COUNT},
                                            {"bytes", "Allocated", UNIT_BYTES},
                                            {"never_freed_count", NULL, UNIT_COUNT},
                                            {"never_freed_bytes", "Never freed", UNIT_BYTES},
                                            {"function", NULL, UNIT_TEXT},
                                            {"file", NULL, UNIT_TEXT},
                                            {"line", NULL, UNIT_ID},
                                            {"via", NULL, UNIT_TEXT},
                                            {NULL, "Function", UNIT_TEXT},
                                            {NULL, "Line", UNIT_TEXT},
                                            {NULL, "Through", UNIT_TEXT},
                                            {0}};
    struct table *table = report_table(report, "objects", "Objects by allocation site", columns);
    double peak = heap->all.peak_bytes > 0 ? (double)heap->all.peak_bytes : NAN;

    table->text_rows = 20;
    EACH (object, heap->objects) {
        const struct heap_amounts *amounts = &object->amounts;
        const struct site *site = object->site != NONE ? &trace->sites.items[object->site] : NULL;

        TABLE_ADD(table, cell_count(amounts->peak_bytes),
                  cell_number((double)amounts->peak_bytes / peak), cell_count(amounts->count),
                  cell_count(amounts->bytes), cell_count(amounts->never_freed_count),
                  cell_count(amounts->never_freed_bytes), cell_text(object->function),
                  cell_text(site ? site->file : NULL), cell_id(site ? site->line : NONE),
                  cell_text(object->via), cell_short_name(object->function),
                  site ? cell_format("%s:%u", basename(site->file), site->line) : json_null(),
                  cell_short_name(object->via));
    }
}

static void report_ranks(struct report *report, const struct trace *trace,
                         const struct heap_objects *heap)
{
    static const struct column columns[] = {{"rank", "Rank", UNIT_ID},
                                            {"peak_bytes", "Peak", UNIT_BYTES},
                                            {"allocations", "Count", UNIT_COUNT},
                                            {"allocated_bytes", "Allocated", UNIT_BYTES},
                                            {"never_freed_bytes", "Never freed", UNIT_BYTES},
                                            {0}};
    struct table *table = report_table(report, "ranks", "Ranks", columns);

    table->text_rows = 8;
    table->not_in_text = heap->processes.count < 2;
    EACH (process, heap->processes)
        TABLE_ADD(table, cell_id(rank_of(trace, process->process)),
                  cell_count(process->amounts.peak_bytes), cell_sum(heap, process->amounts.count),
                  cell_sum(heap, process->amounts.bytes),
                  cell_sum(heap, process->amounts.never_freed_bytes));
}

static void report_curves(struct report *report, const struct trace *trace,
                          const struct heap_curves *curves)
{
    static const struct column columns[] = {
        {"rank", NULL, UNIT_ID}, {"time_s", NULL, UNIT_SECONDS}, {"bytes", NULL, UNIT_BYTES}, {0}};
    struct table *table = report_table(report, "heap", "The heap over time", columns);

    table->not_in_text = true;
    for (uint32_t process = 0; process < trace->processes.count; process++) {
        const struct heap_curve *curve = curves->of_process[process];

        for (size_t i = 0; curve != NULL && i < curve->count; i++)
            TABLE_ADD(table, cell_id(rank_of(trace, process)),
                      cell_ticks(trace, (double)curve->points[i].time),
                      cell_count(curve->points[i].bytes));
    }
}

/* Gives each column the highest size in its time, and returns the highest of all. */
static uint64_t column_heights(const struct heap_curve *curve, uint64_t heights[CHART_WIDTH])
{
    uint64_t start = curve->points[0].time, span = curve->points[curve->count - 1].time - start;
    uint64_t level = 0, top = 0;
    size_t next = 0;

    for (int column = 0; column < CHART_WIDTH; column++) {
        double end = (double)span * (column + 1) / CHART_WIDTH;

        heights[column] = level;
        for (; next < curve->count && (double)(curve->points[next].time - start) <= end; next++) {
            level = curve->points[next].bytes;
            heights[column] = level > heights[column] ? level : heights[column];
        }
        top = heights[column] > top ? heights[column] : top;
    }
    return top;
}

static void draw_curve(struct report *report, const struct trace *trace, uint32_t process,
                       const struct heap_curve *curve)
{
    char text[(CHART_HEIGHT + 1) * (LABEL_WIDTH + CHART_WIDTH + 80)], *at = text;
    uint64_t heights[CHART_WIDTH], top = column_heights(curve, heights);
    double from = trace_seconds(trace, (double)curve->points[0].time);
    double to = trace_seconds(trace, (double)curve->points[curve->count - 1].time);

    snprintf(text, sizeof text, "The heap of rank %u over time", rank_of(trace, process));
    report_heading(report, text);
    for (int row = CHART_HEIGHT; row > 0; row--) {
        double middle = (double)top * (row - 0.5) / CHART_HEIGHT;

        at += sprintf(at, "%*s |", LABEL_WIDTH,
                      row == CHART_HEIGHT ? in_words(UNIT_BYTES, (double)top).text : "");
        for (int column = 0; column < CHART_WIDTH; column++)
            *at++ = (double)heights[column] > middle ? '#' : row == 1 ? '_' : ' ';
        while (at[-1] == ' ')
            at--;
        *at++ = '\n';
    }
    sprintf(at, "%*s  %-*s%*s\n", LABEL_WIDTH, "", CHART_WIDTH / 2,
            in_words(UNIT_SECONDS, from).text, CHART_WIDTH / 2, in_words(UNIT_SECONDS, to).text);
    report_drawing(report, text);
}

static void report_caveats(struct report *report, const struct trace *trace,
                           const struct heap_objects *heap)
{
    if (!heap_was_tracked(trace))
        report_note(report, "The heap was not tracked. Run the program with `tracerun --collect "
                            "memory`; if you did, `tprof info` says what stood in the way.");
    else if (view_limits_time(&trace->view))
        report_note(report, "In a time window or phase, the peak comes from the sizes that were "
                            "saved, in steps of 1%% of the run's peak. The sums and the objects "
                            "are known only for the whole run.");
    EACH (process, heap->processes) {
        const struct properties *properties = &trace->processes.items[process->process].properties;
        const char *state = property_text(properties, PROPERTY_STATE);

        if (!heap->has_sums && property_text(properties, PROPERTY_HEAP_SIZES_THINNED) != NULL)
            report_note(report, "The heap changed too often for each step to be saved, so the peak "
                                "of a short span may be that of a moment near it.");
        if (state != NULL && (strcmp(state, "died") == 0 || strcmp(state, "running") == 0))
            report_note(report, "For a process that did not end, the figures are those that it "
                                "stored last, and \"never freed\" is what it held then.");
    }
}

/* The sizes are saved in steps of 1% of the peak, so a smaller doubt is not worth a note. */
static void report_bounds(struct report *report, const struct heap_objects *heap,
                          const struct heap_curves *curves)
{
    uint64_t least = 0, most = 0;

    EACH (process, heap->processes) {
        const struct heap_curve *curve = curves->of_process[process->process];

        if (curve != NULL && curve->least_peak > least)
            least = curve->least_peak;
        if (curve != NULL && curve->most_peak > most)
            most = curve->most_peak;
    }
    if (most - least > most / 100)
        report_note(report,
                    "Estimated: where the run has only totals, they do not say when within a "
                    "slice of time the phase ran. Its peak lies between %s and %s.",
                    in_words(UNIT_BYTES, (double)least).text,
                    in_words(UNIT_BYTES, (double)most).text);
}

static int report_memory(const struct call *call, struct trace *trace, struct report *report)
{
    const struct heap_curves *curves = trace_result(trace, &heap_analysis);
    struct heap_objects heap = view_limits_time(&trace->view) ? heap_peaks_in_view(trace, curves)
                                                              : heap_objects_read(trace);

    (void)call;
    report_totals(report, trace, &heap, curves);
    if (heap.processes.count > 0) {
        uint32_t highest = heap.processes.items[0].process;

        if (curves->of_process[highest] != NULL && curves->of_process[highest]->count > 1)
            draw_curve(report, trace, highest, curves->of_process[highest]);
    }
    report_objects(report, trace, &heap);
    report_ranks(report, trace, &heap);
    report_curves(report, trace, curves);
    report_caveats(report, trace, &heap);
    report_bounds(report, &heap, curves);
    heap_objects_free(&heap);
    return STATUS_OK;
}

static const struct command command = {
    .name = "memory",
    .summary = "show which lines allocated the heap",
    .description =
        "For a run with `tracerun --collect memory`: the heap's peak and its size over time, and "
        "for each line that allocates, its count and bytes, its share of the peak and what it "
        "never freed.\n"
        "What the standard library allocates is charged to the program's line that called it.",
    .analysis = &heap_analysis,
    .report = report_memory,
};
REGISTER_COMMAND(command);
