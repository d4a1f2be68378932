#include "tools/tprof/web/routes.h"

#include "config.h"
#include "tools/tprof/web/details.h"
#include "tools/tprof/web/page.h"
#include "tools/tprof/web/run_routes.h"
#include "tools/tprof/web/scaling.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* One request at a time reads results. The others, such as those about a run, never wait for it. */
static pthread_mutex_t reading_lock = PTHREAD_MUTEX_INITIALIZER;

static void write_own_page(const struct served *served, FILE *out)
{
    char *folder = realpath(served->folder, NULL);
    char *index = page_pack(json_pack("{ss so so so}", "version", PACKAGE_VERSION, "folder",
                                      cell_text(folder ?: served->folder), "results",
                                      result_names(served->folder), "run_choices",
                                      served->runs != NULL ? run_choices_json() : json_null()));

    page_begin(out, true);
    page_part(out, "index", index);
    page_end(out);
    free(index);
    free(folder);
}

/* Without `content` it is the server's own page. */
static struct answer answer_html(const struct served *served, const struct content *content)
{
    struct answer answer = {ANSWER_OK, true, NULL};
    size_t size;
    FILE *out = open_memstream(&answer.body, &size);

    if (out != NULL && content != NULL)
        content_write(content, out);
    else if (out != NULL)
        write_own_page(served, out);
    if (out == NULL || fclose(out) != 0)
        return answer_refusal(ANSWER_BAD_RESULT, "Out of memory.");
    return answer;
}

static struct answer answer_report(const struct served *served, const json_t *query)
{
    struct answer answer = {.status = ANSWER_OK};
    struct content content = {.is_served = true, .has_source = served->has_source};
    const char *result = query_text(query, "result"), *against = query_text(query, "against");

    if (against != NULL && strcmp(result, against) == 0)
        return answer_refusal(ANSWER_BAD_REQUEST, "Choose two different results to compare.");
    content.runs[0] = served_result(served, result, true, &answer);
    if (content.runs[0] != NULL && against != NULL)
        content.runs[1] = served_result(served, against, true, &answer);
    if (answer.status != ANSWER_OK)
        return answer;
    answer = answer_html(served, &content);
    for (size_t i = 0; i < MAX_RUNS && content.runs[i] != NULL; i++)
        answer = answer_checked(answer, content.runs[i]->trace);
    return answer;
}

static struct answer answer_facts(const struct served *served, const json_t *query)
{
    json_t *list = json_array(), *name;
    size_t i;

    json_array_foreach (json_object_get(query, "result"), i, name)
        json_array_append_new(list, results_facts(served->results, json_string_value(name)));
    return answer_json(list);
}

static struct answer answer_reading(const struct served *served, const char *path,
                                    const json_t *query)
{
    if (strcmp(path, "/") == 0)
        return answer_report(served, query);
    if (strcmp(path, "/facts") == 0)
        return answer_facts(served, query);
    if (strcmp(path, "/scale") == 0)
        return answer_scale(served, query);
    return answer_detail(served, path, query);
}

static const struct run_route {
    const char *path;
    bool takes_post;
    struct answer (*answer)(const struct served *served, const json_t *input);
} RUN_ROUTES[] = {{"/run", false, answer_run},
                  {"/run/plan", true, answer_run_plan},
                  {"/run/start", true, answer_run_start},
                  {"/run/stop", true, answer_run_stop}};

static const struct run_route *find_run_route(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(RUN_ROUTES); i++)
        if (strcmp(RUN_ROUTES[i].path, path) == 0)
            return &RUN_ROUTES[i];
    return NULL;
}

bool takes_post(const char *path)
{
    const struct run_route *route = find_run_route(path);

    return route != NULL && route->takes_post;
}

struct answer answer_request(const struct served *served, const char *path, const json_t *input)
{
    const struct run_route *route = find_run_route(path);

    if (route != NULL && served->runs == NULL)
        return answer_refusal(ANSWER_FORBIDDEN,
                              "This server starts no runs. tprof serve --allow-runs does.");
    if (route != NULL)
        return route->answer(served, input);
    if (strcmp(path, "/") == 0 && query_text(input, "result") == NULL)
        return answer_html(served, NULL);
    pthread_mutex_lock(&reading_lock);

    struct answer answer = answer_reading(served, path, input);

    pthread_mutex_unlock(&reading_lock);
    return answer;
}
