#include "tools/tprof/web/results.h"

#include "common/base/sort.h"
#include "common/format/layout.h"
#include "config.h"
#include "tools/tprof/cli/command.h"
#include "tools/tprof/cli/result.h"
#include "tools/tprof/web/content.h"
#include "tools/tprof/web/overlays.h"
#include "tools/tprof/web/page.h"

#include <dirent.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

/* Enough for every call that a screen can tell apart, and quick to send through a tunnel. */
#define DETAIL_SEGMENTS 200000
#define DETAIL_SLICES 8192
/* Of each open result; they take 32 bytes each. */
#define KEPT_MESSAGES 8000000

/* A result stays open with its analyses until its folder changes, or others push it out. */
struct open_result {
    char *name;
    struct timespec changed;
    struct shown_run run;
};

struct results {
    char *folder;
    bool has_source;
    struct open_result open[MAX_RUNS];
    size_t latest; /* the one that was asked for last */
};

struct results *results_open(const char *folder, bool has_source)
{
    struct results *results = xcalloc(1, sizeof *results);

    results->folder = xstrdup(folder);
    results->has_source = has_source;
    return results;
}

static void forget(struct open_result *result)
{
    shown_run_close(&result->run);
    free(result->name);
    result->name = NULL;
}

void results_close(struct results *results)
{
    for (size_t i = 0; i < MAX_RUNS; i++)
        forget(&results->open[i]);
    free(results->folder);
    free(results);
}

/* The path of a result to free, or NULL. A link could lead out of the folder, so it is none. */
static char *find_result(const struct results *results, const char *name, struct stat *status)
{
    if (name == NULL || *name == '\0' || strchr(name, '/') != NULL || strcmp(name, "..") == 0)
        return NULL;

    char *path = xasprintf("%s/%s", results->folder, name);
    char *anchor = xasprintf("%s/" RESULT_ANCHOR, path);
    struct stat of_anchor;
    bool found =
        lstat(path, status) == 0 && S_ISDIR(status->st_mode) &&
        (lstat(anchor, &of_anchor) == 0 ? S_ISREG(of_anchor.st_mode) : result_is_unfinished(path));

    free(anchor);
    if (found)
        return path;
    free(path);
    return NULL;
}

static struct answer refuse(enum answer_status status, const char *why)
{
    return (struct answer){status, false, xasprintf("%s\n", why)};
}

static struct answer packed(json_t *json)
{
    return (struct answer){ANSWER_OK, false, page_pack(json)};
}

/* On failure returns NULL and fills `answer`. */
static struct trace *open_result(const struct results *results, const char *name,
                                 struct answer *answer)
{
    struct stat status;
    char *path = find_result(results, name, &status), *error = NULL;
    struct trace *trace = path != NULL ? result_open(path, &error) : NULL;

    if (path == NULL)
        *answer = refuse(ANSWER_NOT_FOUND, "There is no such result in this folder.");
    else if (trace == NULL)
        *answer = refuse(ANSWER_BAD_RESULT, error);
    free(error);
    free(path);
    return trace;
}

static bool is_named(const struct open_result *result, const char *name)
{
    return result->name != NULL && name != NULL && strcmp(result->name, name) == 0;
}

/* A run that is still alive is read afresh for each page, but not for that page's details. */
static struct shown_run *keep_result(struct results *results, const char *name, bool is_page,
                                     struct answer *answer)
{
    struct stat status = {0};
    char *path = find_result(results, name, &status);

    if (!is_named(&results->open[results->latest], name))
        results->latest = (results->latest + 1) % MAX_RUNS;

    struct open_result *result = &results->open[results->latest];

    if (path == NULL || !is_named(result, name) ||
        memcmp(&result->changed, &status.st_mtim, sizeof result->changed) != 0 ||
        (is_page && result_is_unfinished(path))) {
        forget(result);
        result->run.trace = open_result(results, name, answer);
        result->changed = status.st_mtim;
    }
    free(path);
    if (result->run.trace == NULL)
        return NULL;
    if (result->name == NULL) {
        result->name = xstrdup(name);
        result->run.messages = messages_want(result->run.trace, KEPT_MESSAGES);
    }
    return &result->run;
}

static json_t *list_results(const struct results *results)
{
    json_t *list = json_array();
    DIR *entries = opendir(results->folder);

    for (const struct dirent *entry; entries != NULL && (entry = readdir(entries)) != NULL;) {
        struct stat status;
        char *path = find_result(results, entry->d_name, &status);

        if (path != NULL)
            json_array_append_new(list, json_pack("{so sI sb}", "name", cell_text(entry->d_name),
                                                  "changed", (json_int_t)status.st_mtime,
                                                  "finished", !result_is_unfinished(path)));
        free(path);
    }
    if (entries != NULL)
        closedir(entries);
    return list;
}

static void write_list(const struct results *results, FILE *out)
{
    char *index =
        page_pack(json_pack("{ss so so}", "version", PACKAGE_VERSION, "folder",
                            cell_text(results->folder), "results", list_results(results)));

    page_begin(out, true);
    page_part(out, "index", index);
    page_end(out);
    free(index);
}

static struct answer answer_page(struct results *results, const struct query *query)
{
    struct answer answer = {ANSWER_OK, true, NULL};
    struct content content = {.is_served = true, .has_source = results->has_source};
    size_t size;

    if (query->result != NULL && query->against != NULL &&
        strcmp(query->result, query->against) == 0)
        return refuse(ANSWER_BAD_REQUEST, "Choose two different results to compare.");
    if (query->result != NULL)
        content.runs[0] = keep_result(results, query->result, true, &answer);
    if (content.runs[0] != NULL && query->against != NULL)
        content.runs[1] = keep_result(results, query->against, true, &answer);
    if (answer.status != ANSWER_OK)
        return answer;

    FILE *out = open_memstream(&answer.body, &size);

    if (out != NULL && content.runs[0] != NULL)
        content_write(&content, out);
    else if (out != NULL)
        write_list(results, out);
    return out != NULL && fclose(out) == 0 ? answer : refuse(ANSWER_BAD_RESULT, "Out of memory.");
}

/* NAN unless the text is a number that is not negative. */
static double parse_number(const char *text)
{
    char *end = NULL;
    double number = text != NULL ? strtod(text, &end) : NAN;

    return end != text && *end == '\0' && number >= 0 && isfinite(number) ? number : NAN;
}

static struct answer answer_timeline(struct results *results, const struct query *query,
                                     struct view view)
{
    struct answer answer;
    double first = parse_number(query->first), last = parse_number(query->last);

    if (!(first <= last && last < NONE))
        return refuse(ANSWER_BAD_REQUEST, "first and last must be locations, in order.");

    struct shown_run *run = keep_result(results, query->result, false, &answer);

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
                                     DETAIL_SLICES};

    return packed(timeline_json(timeline_want(trace, window), run->messages));
}

/* A view would cost the open result its analyses, so this opens it once more. */
static struct answer answer_profile(const struct results *results, const char *name,
                                    struct view view)
{
    struct answer answer;
    struct trace *trace = open_result(results, name, &answer);
    char *error = NULL;

    if (trace == NULL)
        return answer;
    answer = trace_set_view(trace, &view, &error) ? packed(command_json("summary", trace, NULL))
                                                  : refuse(ANSWER_BAD_REQUEST, error);
    free(error);
    trace_close(trace);
    return answer;
}

struct answer results_answer(struct results *results, const char *path, const struct query *query)
{
    struct view view = {.from = parse_number(query->from), .to = parse_number(query->to)};
    bool is_timeline = strcmp(path, "/timeline") == 0;

    if (strcmp(path, "/") == 0)
        return answer_page(results, query);
    if (!is_timeline && strcmp(path, "/profile") != 0)
        return refuse(ANSWER_NOT_FOUND, "There is no such page.");
    if (!(view.from < view.to))
        return refuse(ANSWER_BAD_REQUEST, "from and to must be seconds, in order.");
    return is_timeline ? answer_timeline(results, query, view)
                       : answer_profile(results, query->result, view);
}
