#include "tools/tprof/web/content.h"

#include "config.h"
#include "tools/tprof/cli/notes.h"
#include "tools/tprof/diagnosis/compare/diff.h"
#include "tools/tprof/topics/topic.h"
#include "tools/tprof/web/colours.h"
#include "tools/tprof/web/overlays.h"
#include "tools/tprof/web/page.h"
#include "tools/tprof/web/report_json.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* These share out the page's 10 MB, of which its code takes under 0.7. When two runs are compared,
 * each gets half. A part that comes out larger than its share is made again with less in it. */
#define TIMELINE_BYTES 5300000
#define OTHER_BYTES 4000000
#define PART_BYTES 1000000
#define SEGMENTS 400000
#define ROWS 20000
#define MESSAGES 20000

/* The reports that belong to no topic. */
static const struct page_report RUN_REPORTS[] = {{.command = "info"},
                                                 {.command = "snapshot"},
                                                 {.command = "course"},
                                                 {"waits", .main_table = "waits"}};
static const struct page_data KINDS = {.name = "kinds", .make = kinds_json};

typedef ARRAY(struct page_report) page_reports;

struct writer {
    FILE *out;
    struct shown_run *run;
    size_t number;
    size_t room; /* bytes left for the parts other than the timeline */
};

struct made_report {
    const struct call *call;
    struct report *report;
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
        double part = fmin(0.75, 0.9 * (double)bytes / (double)strlen(packed));

        amount = (size_t)(part * (double)amount) ?: 1;
        free(packed);
        packed = page_pack(make(writer, source, amount));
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

/* The words to type after "tprof" for the same report. */
static json_t *command_line(const struct call *call)
{
    json_t *words = json_pack("[s]", call->command->name);

    EACH (option, call->options) {
        json_array_append_new(words, cell_format("--%s", option->name));
        if (*option->value != '\0')
            json_array_append_new(words, cell_text(option->value));
    }
    return words;
}

static json_t *make_report(const struct writer *writer, void *source, size_t rows)
{
    const struct made_report *made = source;
    json_t *json = page_report_json(made->report, rows, writer->run->trace->rank_count);

    json_object_set_new(json, "command_line", command_line(made->call));
    return json;
}

static json_t *make_data(const struct writer *writer, void *source, size_t rows)
{
    const struct page_data *data = source;

    return data->make(writer->run->trace, rows);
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

/* Returns whether the command had anything to show. */
static bool write_report(struct writer *writer, const struct page_report *shown)
{
    struct trace *trace = writer->run->trace;
    struct call call = {.command = command_find(shown->command), .view = trace->view};
    struct report *report = report_new();
    bool has_data = shown->main_table == NULL;

    for (size_t i = 0; i < COUNT_OF(shown->options) && shown->options[i].name != NULL; i++)
        *ARRAY_ADD(call.options) = shown->options[i];
    if (call_report(&call, trace, report) == STATUS_OK) {
        has_data = has_data || report_has_rows(report, shown->main_table);
        write_part(writer, shown->name ?: shown->command, make_report,
                   &(struct made_report){&call, report});
    }
    report_free(report);
    free(call.options.items);
    return has_data;
}

static void write_data(struct writer *writer, const struct content *content, struct page_data data)
{
    if (data.name != NULL && (content->has_source || !data.quotes_source))
        write_part(writer, data.name, make_data, &data);
}

/* The caller frees the items. */
static page_reports list_reports(void)
{
    page_reports reports = {0};

    for (size_t i = 0; i < COUNT_OF(RUN_REPORTS); i++)
        *ARRAY_ADD(reports) = RUN_REPORTS[i];
    for (const struct topic *const *topic = TOPICS; *topic != NULL; topic++)
        for (size_t i = 0; i < COUNT_OF((*topic)->page_reports); i++)
            if ((*topic)->page_reports[i].command != NULL)
                *ARRAY_ADD(reports) = (*topic)->page_reports[i];
    return reports;
}

static json_t *view_json(const struct view *view)
{
    return json_pack("{so sf sf so}", "ranks", cell_text(view->ranks), "from", view->from, "to",
                     view->to, "phase", cell_text(view->phase));
}

/* The notes that every command gives on what the result lacks. */
static json_t *gaps_json(const struct trace *trace)
{
    struct report *report = report_new();

    report_gaps(report, trace);

    json_t *notes = json_incref(json_object_get(report_json(report), "notes"));

    report_free(report);
    return notes;
}

/* Returns the run's entry in the index. */
static json_t *write_run(struct writer *writer, const struct content *content, size_t runs)
{
    struct shown_run *run = writer->run;
    page_reports reports = list_reports();
    json_t *empty = json_array();

    if (run->messages == NULL)
        run->messages = messages_want(run->trace, MESSAGES);
    EACH (shown, reports) {
        const struct analysis *analysis = command_find(shown->command)->analysis;

        if (analysis != NULL)
            trace_want(run->trace, analysis);
    }

    struct timeline *timeline =
        timeline_want(run->trace, whole_window(run->trace, SEGMENTS / runs));

    trace_read(run->trace);
    EACH (shown, reports)
        if (!write_report(writer, shown))
            json_array_append_new(empty, json_string(shown->command));
    free(reports.items);
    for (const struct topic *const *topic = TOPICS; *topic != NULL; topic++)
        write_data(writer, content, (*topic)->page_data);
    write_data(writer, content, KINDS);
    write_within(writer, "timeline", make_timeline, &timeline, SEGMENTS / runs,
                 TIMELINE_BYTES / runs);
    return json_pack(
        "{so so so so so}", "result", cell_text(run->trace->path), "view",
        view_json(&run->trace->view), "empty", empty, "gaps", gaps_json(run->trace), "fingerprint",
        run->fingerprint != 0 ? cell_format("%" PRIx64, run->fingerprint) : json_null());
}

static void write_diff(struct writer *writer, const struct content *content)
{
    struct call call = {.command = command_find("diff")};
    struct report *report = report_new();

    report_diff(report, content->runs[0]->trace, content->runs[1]->trace);
    write_part(writer, "diff", make_report, &(struct made_report){&call, report});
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
