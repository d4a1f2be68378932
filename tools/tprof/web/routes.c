#include "tools/tprof/web/routes.h"

#include "config.h"
#include "tools/tprof/cli/command.h"
#include "tools/tprof/web/page.h"
#include "tools/tprof/web/results.h"
#include "tools/tprof/web/timeline.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Enough for every call that a screen can tell apart, and quick to send through a tunnel. */
#define DETAIL_SEGMENTS 200000
#define DETAIL_SLICES 8192

static struct answer refuse(enum answer_status status, const char *why)
{
    return (struct answer){status, false, xasprintf("%s\n", why)};
}

/* Frees `error`, which is NULL if there is no such result. */
static struct answer refuse_result(char *error)
{
    struct answer answer =
        error != NULL ? refuse(ANSWER_BAD_RESULT, error)
                      : refuse(ANSWER_NOT_FOUND, "There is no such result in this folder.");

    free(error);
    return answer;
}

/* A live run is read afresh for each page, but not for that page's details. On failure returns NULL
 * and fills `answer`. */
static struct shown_run *get_result(const struct served *served, const char *name, bool is_page,
                                    struct answer *answer)
{
    char *error = NULL;
    struct shown_run *run = results_get(served->results, name, is_page, &error);

    if (run == NULL)
        *answer = refuse_result(error);
    return run;
}

/* Replaces an answer that rests on a failed read. */
static struct answer checked(struct answer answer, const struct trace *trace)
{
    char *error = trace_read_error(trace);

    if (error == NULL)
        return answer;
    free(answer.body);
    return refuse_result(error);
}

static struct answer packed(json_t *json)
{
    return (struct answer){ANSWER_OK, false, page_pack(json)};
}

static void write_list(const struct served *served, FILE *out)
{
    char *index =
        page_pack(json_pack("{ss so so}", "version", PACKAGE_VERSION, "folder",
                            cell_text(served->folder), "results", results_list(served->results)));

    page_begin(out, true);
    page_part(out, "index", index);
    page_end(out);
    free(index);
}

static struct answer answer_page(const struct served *served, const struct query *query)
{
    struct answer answer = {ANSWER_OK, true, NULL};
    struct content content = {.is_served = true, .has_source = served->has_source};
    size_t size;

    if (query->result != NULL && query->against != NULL &&
        strcmp(query->result, query->against) == 0)
        return refuse(ANSWER_BAD_REQUEST, "Choose two different results to compare.");
    if (query->result != NULL)
        content.runs[0] = get_result(served, query->result, true, &answer);
    if (content.runs[0] != NULL && query->against != NULL)
        content.runs[1] = get_result(served, query->against, true, &answer);
    if (answer.status != ANSWER_OK)
        return answer;

    FILE *out = open_memstream(&answer.body, &size);

    if (out != NULL && content.runs[0] != NULL)
        content_write(&content, out);
    else if (out != NULL)
        write_list(served, out);
    if (out == NULL || fclose(out) != 0)
        return refuse(ANSWER_BAD_RESULT, "Out of memory.");
    for (size_t i = 0; i < MAX_RUNS && content.runs[i] != NULL; i++)
        answer = checked(answer, content.runs[i]->trace);
    return answer;
}

/* NAN unless the text is a number that is not negative. */
static double parse_number(const char *text)
{
    char *end = NULL;
    double number = text != NULL ? strtod(text, &end) : NAN;

    return end != text && *end == '\0' && number >= 0 && isfinite(number) ? number : NAN;
}

static struct answer answer_timeline(const struct served *served, const struct query *query,
                                     struct view view)
{
    struct answer answer;
    double first = parse_number(query->first), last = parse_number(query->last);

    if (!(first <= last && last < NONE))
        return refuse(ANSWER_BAD_REQUEST, "first and last must be locations, in order.");

    struct shown_run *run = get_result(served, query->result, false, &answer);

    if (run == NULL)
        return answer;

    struct trace *trace = run->trace;
    double rate = (double)trace->ticks_per_second, length = (double)trace->length;
    uint64_t from = (uint64_t)fmin(floor(view.from * rate), length);
    uint64_t to = (uint64_t)fmin(ceil(view.to * rate), length);
    struct timeline_window window = {from,
                                     to > from ? to : from + 1,
                                     (uint32_t)first,
                                     (uint32_t)last + 1,
                                     DETAIL_SEGMENTS,
                                     DETAIL_SLICES,
                                     false};

    return checked(packed(timeline_json(timeline_want(trace, window), run->messages)), trace);
}

static struct answer answer_summary(struct trace *trace)
{
    struct call call = {.command = command_find("summary"), .view = trace->view};
    struct report *report = report_new();

    call_report(&call, trace, report);

    struct answer answer = {ANSWER_OK, false, page_pack_report(report)};

    report_free(report);
    return checked(answer, trace);
}

/* Setting a view discards a trace's analyses, so this opens a trace of its own. */
static struct answer answer_profile(const struct served *served, const char *name, struct view view)
{
    char *error = NULL;
    struct trace *trace = results_open_trace(served->results, name, &error);

    if (trace == NULL)
        return refuse_result(error);

    struct answer answer = trace_set_view(trace, &view, &error)
                               ? answer_summary(trace)
                               : checked(refuse(ANSWER_BAD_REQUEST, error), trace);

    free(error);
    trace_close(trace);
    return answer;
}

struct answer answer_request(const struct served *served, const char *path,
                             const struct query *query)
{
    struct view view = {.from = parse_number(query->from), .to = parse_number(query->to)};
    bool is_timeline = strcmp(path, "/timeline") == 0;

    if (strcmp(path, "/") == 0)
        return answer_page(served, query);
    if (!is_timeline && strcmp(path, "/profile") != 0)
        return refuse(ANSWER_NOT_FOUND, "There is no such page.");
    if (!(view.from < view.to))
        return refuse(ANSWER_BAD_REQUEST, "from and to must be seconds, in order.");
    return is_timeline ? answer_timeline(served, query, view)
                       : answer_profile(served, query->result, view);
}
