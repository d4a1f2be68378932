#include "tools/tprof/web/run_routes.h"

#include "common/settings/settings.h"
#include "tools/tprof/output/report.h"
#include "tools/tprof/web/runs.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

json_t *run_choices_json(void)
{
    char *folder = getcwd(NULL, 0);
    json_t *collectors = json_array();
    json_t *choices = json_pack("{so so}", "folder", json_string(folder) ?: json_string(""),
                                "collectors", collectors);

    for (int i = 0; i < TPROF_COLLECTORS; i++)
        json_array_append_new(collectors, json_pack("{ss ss sb}", "name", collector_table[i].name,
                                                    "help", collector_table[i].help, "is_default",
                                                    default_run_collectors() >> i & 1));
    free(folder);
    return choices;
}

static bool read_form(const json_t *json, struct run_form *form)
{
    json_t *names, *name;
    size_t index;

    if (json_unpack((json_t *)json, "{ss ss ss so !}", "launcher", &form->launcher, "program",
                    &form->program, "folder", &form->folder, "collectors", &names) != 0)
        return false;
    form->collectors = 0;
    json_array_foreach (names, index, name) {
        int i = 0;

        while (i < TPROF_COLLECTORS &&
               strcmp(collector_table[i].name, json_string_value(name) ?: "") != 0)
            i++;
        if (i == TPROF_COLLECTORS)
            return false;
        form->collectors |= 1U << i;
    }
    return json_is_array(names);
}

/* A mistake in what was typed is part of the answer, since the page asks at every key. */
static struct answer answer_form(const struct served *served, const json_t *json, bool starts)
{
    struct run_form form;
    struct run_plan plan;

    if (!read_form(json, &form))
        return answer_refusal(ANSWER_BAD_REQUEST,
                              "A run needs a launcher, a program, a folder and known collectors.");

    char *problem = run_plan_make(&plan, &form, served->folder);

    if (problem == NULL && starts)
        problem = runs_start(served->runs, &plan, json);

    json_t *answer = json_pack("{so so}", "line", json_string(plan.line) ?: cell_text(plan.line),
                               "problem", cell_text(problem));

    free(problem);
    run_plan_free(&plan);
    return answer_json(answer);
}

struct answer answer_run_plan(const struct served *served, const json_t *form)
{
    return answer_form(served, form, false);
}

struct answer answer_run_start(const struct served *served, const json_t *form)
{
    return answer_form(served, form, true);
}

struct answer answer_run_stop(const struct served *served, const json_t *body)
{
    const json_t *number = json_object_get(body, "number");

    if (!json_is_integer(number))
        return answer_refusal(ANSWER_BAD_REQUEST, "Give the number of the run to stop.");
    runs_stop(served->runs, (uint64_t)json_integer_value(number));
    return answer_json(json_object());
}

static uint64_t query_count(const json_t *query, const char *name)
{
    return strtoull(query_text(query, name) ?: "0", NULL, 10);
}

struct answer answer_run(const struct served *served, const json_t *query)
{
    return answer_json(json_pack(
        "{so}", "run",
        runs_latest(served->runs, query_count(query, "number"), query_count(query, "from"))));
}
