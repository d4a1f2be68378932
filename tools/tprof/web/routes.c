#include "tools/tprof/web/routes.h"

#include "config.h"
#include "tools/tprof/web/details.h"
#include "tools/tprof/web/page.h"

#include <stdlib.h>
#include <string.h>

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

static struct answer answer_page(const struct served *served, const json_t *query)
{
    struct answer answer = {ANSWER_OK, true, NULL};
    struct content content = {.is_served = true, .has_source = served->has_source};
    const char *result = query_text(query, "result"), *against = query_text(query, "against");
    size_t size;

    if (result != NULL && against != NULL && strcmp(result, against) == 0)
        return answer_refusal(ANSWER_BAD_REQUEST, "Choose two different results to compare.");
    if (result != NULL)
        content.runs[0] = served_result(served, result, true, &answer);
    if (content.runs[0] != NULL && against != NULL)
        content.runs[1] = served_result(served, against, true, &answer);
    if (answer.status != ANSWER_OK)
        return answer;

    FILE *out = open_memstream(&answer.body, &size);

    if (out != NULL && content.runs[0] != NULL)
        content_write(&content, out);
    else if (out != NULL)
        write_list(served, out);
    if (out == NULL || fclose(out) != 0)
        return answer_refusal(ANSWER_BAD_RESULT, "Out of memory.");
    for (size_t i = 0; i < MAX_RUNS && content.runs[i] != NULL; i++)
        answer = answer_checked(answer, content.runs[i]->trace);
    return answer;
}

struct answer answer_request(const struct served *served, const char *path, const json_t *query)
{
    return strcmp(path, "/") == 0 ? answer_page(served, query) : answer_detail(served, path, query);
}
