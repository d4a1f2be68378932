#include "tools/tprof/web/content.h"

#include "config.h"
#include "tools/tprof/cli/options.h"
#include "tools/tprof/diagnosis/diff.h"
#include "tools/tprof/topics/profile/rank_times.h"
#include "tools/tprof/web/overlays.h"
#include "tools/tprof/web/page.h"
#include "tools/tprof/web/report_json.h"

#include <string.h>

/* The page's 10 MB, shared out; two runs get half each. A part that comes out larger than its
 * share is made again with half as much in it. */
#define TIMELINE_BYTES 5500000
#define OTHER_BYTES 4000000
#define PART_BYTES 1000000
#define SEGMENTS 400000
#define ROWS 20000
#define MESSAGES 20000
#define SPREAD_VALUES_PER_ROW 3
#define ROWS_PER_SOURCE 1000

static const struct sheet {
    const char *command;
    const char *main_table; /* which is empty if there is nothing to show */
    struct given_option options[2];
} SHEETS[] = {{.command = "info"},
              {.command = "snapshot"},
              {.command = "summary"},
              {"tree", .options = {{"min", "0.002"}}},
              {"waits", .main_table = "waits"},
              {"mpi", .main_table = "functions"},
              {"omp", .main_table = "threads"},
              {"io", .main_table = "files"},
              {"hotspots", "functions", {{"tree", "top-down"}, {"min", "0.002"}}},
              {"memory", .main_table = "objects"},
              {"gpu", .main_table = "calls"}};

struct writer {
    FILE *out;
    struct shown_run *run;
    size_t number;
    size_t room; /* bytes left for the parts other than the timeline */
};

/* Returns a part with about `amount` things in it. */
typedef json_t *part_maker(const struct writer *writer, void *source, size_t amount);

void shown_run_close(struct shown_run *run)
{
    trace_close(run->trace);
    messages_free(run->messages);
    *run = (struct shown_run){0};
}

static size_t write_within(const struct writer *writer, const char *name, part_maker *make,
                           void *source, size_t amount, size_t bytes)
{
    char *packed = page_pack(make(writer, source, amount));

    while (strlen(packed) > bytes && amount > 1) {
        free(packed);
        packed = page_pack(make(writer, source, amount /= 2));
    }

    char *full_name = xasprintf("%zu/%s", writer->number, name);
    size_t size = strlen(packed);

    page_part(writer->out, full_name, packed);
    free(full_name);
    free(packed);
    return size;
}

static void write_part(struct writer *writer, const char *name, part_maker *make, void *source)
{
    size_t share = writer->room / 3 < PART_BYTES ? writer->room / 3 : PART_BYTES;
    size_t size = write_within(writer, name, make, source, ROWS, share);

    writer->room -= size < writer->room ? size : writer->room;
}

static json_t *make_sheet(const struct writer *writer, void *report, size_t rows)
{
    return page_report_json(report, rows, writer->run->trace->rank_count);
}

static json_t *make_spread(const struct writer *writer, void *unused, size_t rows)
{
    (void)unused;
    return rank_times_json(writer->run->trace, rows * SPREAD_VALUES_PER_ROW);
}

static json_t *make_kinds(const struct writer *writer, void *unused, size_t rows)
{
    (void)unused;
    return kinds_json(writer->run->trace, rows);
}

/* The first timeline was asked for with the other analyses; a smaller one takes another pass. */
static json_t *make_timeline(const struct writer *writer, void *first, size_t segments)
{
    struct timeline **wanted = first;
    struct trace *trace = writer->run->trace;
    struct timeline *timeline = *wanted ?: timeline_want(trace, whole_window(trace, segments));

    *wanted = NULL;
    return timeline_json(timeline, writer->run->messages);
}

/* The annotated source of the hottest functions. */
static json_t *make_sources(const struct writer *writer, void *unused, size_t rows)
{
    struct words count = in_words(UNIT_ID, (double)rows / ROWS_PER_SOURCE);
    json_t *report = command_json("hotspots", writer->run->trace,
                                  (const char *[]){"source-top", count.text, NULL});
    json_t *sources = json_incref(json_object_get(report, "sources")) ?: json_array();

    (void)unused;
    json_decref(report);
    return sources;
}

/* Returns whether the command had anything to show. */
static bool write_sheet(struct writer *writer, const struct sheet *sheet)
{
    struct trace *trace = writer->run->trace;
    struct call call = {.command = command_find(sheet->command), .view = trace->view};
    struct report *report = report_new();
    const json_t *json = NULL;

    for (size_t i = 0; i < COUNT_OF(sheet->options) && sheet->options[i].name != NULL; i++)
        *ARRAY_ADD(call.options) = sheet->options[i];
    if (call_report(&call, trace, report) == STATUS_OK) {
        json = report_json(report);
        write_part(writer, sheet->command, make_sheet, report);
    }

    bool has_data =
        sheet->main_table == NULL || json_array_size(json_object_get(json, sheet->main_table)) > 0;

    report_free(report);
    free(call.options.items);
    return has_data;
}

static json_t *view_json(const struct view *view)
{
    return json_pack("{so sf sf so}", "ranks", cell_text(view->ranks), "from", view->from, "to",
                     view->to, "phase", cell_text(view->phase));
}

/* Returns the run's entry in the index. */
static json_t *write_run(struct writer *writer, const struct content *content, size_t runs)
{
    struct shown_run *run = writer->run;
    json_t *empty = json_array();

    if (run->messages == NULL)
        run->messages = messages_want(run->trace, MESSAGES);
    for (size_t i = 0; i < COUNT_OF(SHEETS); i++)
        command_want(SHEETS[i].command, run->trace);

    struct timeline *timeline =
        timeline_want(run->trace, whole_window(run->trace, SEGMENTS / runs));

    trace_read(run->trace);
    for (size_t i = 0; i < COUNT_OF(SHEETS); i++)
        if (!write_sheet(writer, &SHEETS[i]))
            json_array_append_new(empty, json_string(SHEETS[i].command));
    if (content->has_source)
        write_part(writer, "sources", make_sources, NULL);
    write_part(writer, "spread", make_spread, NULL);
    write_part(writer, "kinds", make_kinds, NULL);
    write_within(writer, "timeline", make_timeline, &timeline, SEGMENTS / runs,
                 TIMELINE_BYTES / runs);
    return json_pack("{so so so}", "result", cell_text(run->trace->path), "view",
                     view_json(&run->trace->view), "empty", empty);
}

static void write_diff(struct writer *writer, const struct content *content)
{
    struct report *report = report_new();

    report_diff(report, content->runs[0]->trace, content->runs[1]->trace);
    write_part(writer, "diff", make_sheet, report);
    report_free(report);
}

void content_write(const struct content *content, FILE *out)
{
    size_t count = content->runs[1] != NULL ? 2 : 1;
    json_t *runs = json_array();

    page_begin(out, content->is_served);
    for (size_t i = 0; i < count; i++) {
        struct writer writer = {out, content->runs[i], i, OTHER_BYTES / count};

        json_array_append_new(runs, write_run(&writer, content, count));
        if (i > 0)
            write_diff(&writer, content);
    }

    char *index =
        page_pack(json_pack("{ss sb sb so}", "version", PACKAGE_VERSION, "served",
                            content->is_served, "has_source", content->has_source, "runs", runs));

    page_part(out, "index", index);
    page_end(out);
    free(index);
}
