#include "tools/tprof/web/details.h"

#include "tools/tprof/cli/command.h"
#include "tools/tprof/web/first_calls.h"
#include "tools/tprof/web/page.h"
#include "tools/tprof/web/timeline.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Enough for every call that a screen can tell apart, and quick to send through a tunnel. */
#define DETAIL_SEGMENTS 200000
#define DETAIL_SLICES 8192
/* A search reads all events, so one answer serves many steps from call to call. */
#define FOUND_CALLS 256

/* NAN unless the text is a number that is not negative. */
static double parse_number(const char *text)
{
    char *end = NULL;
    double number = text != NULL ? strtod(text, &end) : NAN;

    return end != text && *end == '\0' && number >= 0 && isfinite(number) ? number : NAN;
}

static struct answer answer_timeline(const struct served *served, const json_t *query,
                                     struct view view)
{
    struct answer answer;
    double first = parse_number(query_text(query, "first")),
           last = parse_number(query_text(query, "last"));

    if (!(first <= last && last < NONE))
        return answer_refusal(ANSWER_BAD_REQUEST, "first and last must be locations, in order.");

    struct shown_run *run = served_result(served, query_text(query, "result"), false, &answer);

    if (run == NULL)
        return answer;

    struct trace *trace = run->trace;
    double rate = (double)trace->ticks_per_second, length = (double)trace->length;
    uint64_t from = (uint64_t)fmin(floor(view.from * rate), length);
    uint64_t to = (uint64_t)fmin(ceil(view.to * rate), length);
    struct timeline_window window = whole_window(trace, DETAIL_SEGMENTS);

    window.from = from;
    window.to = to > from ? to : from + 1;
    window.first = (uint32_t)first;
    window.end = (uint32_t)last + 1;
    window.slices = DETAIL_SLICES;
    window.is_whole = false;
    return answer_checked(answer_json(timeline_json(timeline_want(trace, window), run->messages)),
                          trace);
}

static struct answer answer_calls(const struct served *served, const json_t *query)
{
    struct answer answer;
    double from = parse_number(query_text(query, "from")),
           first = parse_number(query_text(query, "first"));

    if (isnan(from) || !(first < NONE))
        return answer_refusal(ANSWER_BAD_REQUEST, "from must be seconds, and first a location.");

    struct shown_run *run = served_result(served, query_text(query, "result"), false, &answer);

    if (run == NULL)
        return answer;

    struct call_search search = {query_text(query, "name"), trace_ticks(run->trace, from),
                                 (uint32_t)first, FOUND_CALLS};
    struct first_calls *calls = first_calls_want(run->trace, whole_window(run->trace, 0), search);

    trace_read(run->trace);
    answer = answer_json(first_calls_in_order(calls));
    first_calls_free(calls);
    return answer_checked(answer, run->trace);
}

static struct answer answer_summary(struct trace *trace)
{
    struct call call = {.command = command_find("summary"), .view = trace->view};
    struct report *report = report_new();

    call_report(&call, trace, report);

    struct answer answer = {ANSWER_OK, false, page_pack_report(report)};

    report_free(report);
    return answer_checked(answer, trace);
}

static struct answer answer_profile(const struct served *served, const char *name, struct view view)
{
    struct answer answer;
    struct trace *trace = served_view(served, name, &view, &answer);

    if (trace == NULL)
        return answer;
    answer = answer_summary(trace);
    trace_close(trace);
    return answer;
}

struct answer answer_detail(const struct served *served, const char *path, const json_t *query)
{
    struct view view = {.from = parse_number(query_text(query, "from")),
                        .to = parse_number(query_text(query, "to"))};
    bool is_timeline = strcmp(path, "/timeline") == 0;

    if (results_have_changed(served->results, query_text(query, "result"),
                             query_text(query, "fingerprint")))
        return answer_refusal(ANSWER_BAD_RESULT,
                              "The result has changed on disk. Load the page again.");
    if (strcmp(path, "/calls") == 0)
        return answer_calls(served, query);
    if (!is_timeline && strcmp(path, "/profile") != 0)
        return answer_refusal(ANSWER_NOT_FOUND, "There is no such page.");
    if (!(view.from < view.to))
        return answer_refusal(ANSWER_BAD_REQUEST, "from and to must be seconds, in order.");
    return is_timeline ? answer_timeline(served, query, view)
                       : answer_profile(served, query_text(query, "result"), view);
}
