#include "tools/tprof/web/results.h"

#include "common/format/layout.h"
#include "tools/tprof/cli/result.h"
#include "tools/tprof/output/report.h"
#include "tools/tprof/reader/gaps.h"
#include "tools/tprof/web/overlays.h"

#include <dirent.h>
#include <string.h>
#include <sys/stat.h>

/* The most messages that are kept of each open result. One takes 32 bytes. */
#define KEPT_MESSAGES 8000000

/* A result stays open with its analyses until its folder changes, or others push it out. */
struct open_result {
    char *name;
    struct timespec changed;
    struct shown_run run;
};

struct results {
    char *folder;
    struct open_result open[MAX_RUNS];
    size_t latest; /* the one that was asked for last */
};

struct results *results_open(const char *folder)
{
    struct results *results = xcalloc(1, sizeof *results);

    results->folder = xstrdup(folder);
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

/* The path of a result to free, or NULL. A link counts as no result, as it could lead out of the
 * folder. */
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

struct trace *results_open_trace(const struct results *results, const char *name, char **error)
{
    struct stat status;
    char *path = find_result(results, name, &status);
    struct trace *trace = path != NULL ? result_open(path, error) : NULL;

    free(path);
    return trace;
}

static bool is_named(const struct open_result *result, const char *name)
{
    return result->name != NULL && name != NULL && strcmp(result->name, name) == 0;
}

/* A read error may have passed, and a file that was missing may have been copied since. */
static bool needs_rereading(const struct open_result *result, bool is_page)
{
    const struct trace *trace = result->run.trace;
    char *error = trace_read_error(trace);
    bool has_failed = error != NULL;

    free(error);
    return has_failed ||
           (is_page && (gaps_of_trace(trace) & GAP_DAMAGED || has_damaged_samples(trace)));
}

struct shown_run *results_get(struct results *results, const char *name, bool rereads_live,
                              char **error)
{
    struct stat status = {0};
    char *path = find_result(results, name, &status);

    if (!is_named(&results->open[results->latest], name))
        results->latest = (results->latest + 1) % MAX_RUNS;

    struct open_result *result = &results->open[results->latest];

    if (path == NULL || !is_named(result, name) ||
        memcmp(&result->changed, &status.st_mtim, sizeof result->changed) != 0 ||
        (rereads_live && result_is_unfinished(path)) || needs_rereading(result, rereads_live)) {
        forget(result);
        result->run.trace = results_open_trace(results, name, error);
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

json_t *results_list(const struct results *results)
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
