#include "tools/tprof/web/answer.h"

#include "tools/tprof/web/page.h"

#include <stdlib.h>

const char *query_text(const json_t *query, const char *name)
{
    return json_string_value(json_array_get(json_object_get(query, name), 0));
}

struct answer answer_refusal(enum answer_status status, const char *why)
{
    return (struct answer){status, false, xasprintf("%s\n", why)};
}

struct answer answer_bad_result(char *error)
{
    struct answer answer =
        error != NULL ? answer_refusal(ANSWER_BAD_RESULT, error)
                      : answer_refusal(ANSWER_NOT_FOUND, "There is no such result in this folder.");

    free(error);
    return answer;
}

struct shown_run *served_result(const struct served *served, const char *name, bool is_page,
                                struct answer *answer)
{
    char *error = NULL;
    struct shown_run *run = results_get(served->results, name, is_page, &error);

    if (run == NULL)
        *answer = answer_bad_result(error);
    return run;
}

struct trace *served_view(const struct served *served, const char *name, const struct view *view,
                          struct answer *answer)
{
    char *error = NULL;
    struct trace *trace = results_open_trace(served->results, name, &error);

    if (trace == NULL) {
        *answer = answer_bad_result(error);
        return NULL;
    }
    if (trace_set_view(trace, view, &error))
        return trace;
    *answer = answer_checked(answer_refusal(ANSWER_BAD_REQUEST, error), trace);
    free(error);
    trace_close(trace);
    return NULL;
}

struct answer answer_checked(struct answer answer, const struct trace *trace)
{
    char *error = trace_read_error(trace);

    if (error == NULL)
        return answer;
    free(answer.body);
    return answer_bad_result(error);
}

struct answer answer_json(json_t *json)
{
    return (struct answer){ANSWER_OK, false, page_pack(json)};
}
