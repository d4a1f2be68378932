#include "tools/tprof/web/scaling.h"

#include "tools/tprof/diagnosis/compare/scale.h"
#include "tools/tprof/web/report_json.h"

#include <stdlib.h>

#define ROWS 2000

static bool measure(const struct served *served, const char *name, const struct view *view,
                    measured_runs *runs, struct answer *refusal)
{
    struct trace *trace = served_view(served, name, view, refusal);

    if (trace == NULL)
        return false;
    *ARRAY_ADD(*runs) = measure_run(trace);
    *refusal = answer_checked((struct answer){.status = ANSWER_OK}, trace);
    trace_close(trace);
    return refusal->status == ANSWER_OK;
}

static struct answer answer_study(measured_runs *runs, bool is_weak)
{
    struct report *report = report_new();
    struct words *texts = report_scale(report, runs, is_weak);
    struct answer answer = answer_json(page_report_json(report, ROWS, 0));

    report_free(report);
    free(texts);
    return answer;
}

struct answer answer_scale(const struct served *served, const json_t *query)
{
    const json_t *names = json_object_get(query, "result");
    struct view view = {.phase = query_text(query, "phase")};
    measured_runs runs = {0};
    struct answer answer;
    bool is_measured = true;

    if (json_array_size(names) < 2)
        return answer_refusal(ANSWER_BAD_REQUEST, SCALE_NEEDS_RESULTS);
    for (size_t i = 0; is_measured && i < json_array_size(names); i++)
        is_measured =
            measure(served, json_string_value(json_array_get(names, i)), &view, &runs, &answer);
    if (is_measured)
        answer = answer_study(&runs, query_text(query, "weak") != NULL);
    measured_runs_free(&runs);
    return answer;
}
