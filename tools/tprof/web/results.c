#include "tools/tprof/web/results.h"

#include "common/base/sort.h"
#include "tools/tprof/cli/result.h"
#include "tools/tprof/output/report.h"
#include "tools/tprof/reader/safe_text.h"
#include "tools/tprof/web/fingerprint.h"
#include "tools/tprof/web/overlays.h"
#include "tools/tprof/web/result_facts.h"

#include <dirent.h>
#include <string.h>
#include <sys/stat.h>

/* The most messages that are kept of each open result. One takes 32 bytes. */
#define KEPT_MESSAGES 8000000

/* A result stays open with its analyses until its files change, or others push it out. */
struct open_result {
    char *path;
    bool is_unfinished;
    struct shown_run run;
};

struct results {
    char *folder;
    struct open_result open[MAX_RUNS];
    size_t latest; /* the one that was asked for last */
    json_t *facts; /* [fingerprint, facts] by the path of each finished result that was listed */
};

bool is_served_result(const char *path)
{
    char *error = NULL, *anchor = find_anchor(path, &error);
    struct stat status;
    bool found = lstat(path, &status) == 0 && S_ISDIR(status.st_mode) &&
                 (anchor != NULL && lstat(anchor, &status) == 0 ? S_ISREG(status.st_mode)
                                                                : result_is_unfinished(path));

    free(anchor);
    free(error);
    return found;
}

struct dated_name {
    json_t *name;
    time_t changed;
};

static int latest_first(const void *left, const void *right)
{
    const struct dated_name *a = left, *b = right;

    return COMPARE(b->changed, a->changed);
}

json_t *result_names(const char *folder)
{
    ARRAY(struct dated_name) found = {0};
    json_t *names = json_array();
    DIR *entries = opendir(folder);

    for (const struct dirent *entry; entries != NULL && (entry = readdir(entries)) != NULL;) {
        char *path = xasprintf("%s/%s", folder, entry->d_name);
        struct stat status;

        if (strcmp(entry->d_name, "..") != 0 && is_served_result(path) && stat(path, &status) == 0)
            *ARRAY_ADD(found) = (struct dated_name){cell_text(entry->d_name), status.st_mtime};
        free(path);
    }
    if (entries != NULL)
        closedir(entries);
    SORT(found, latest_first);
    EACH (each, found)
        json_array_append_new(names, each->name);
    free(found.items);
    return names;
}

struct results *results_open(const char *folder)
{
    struct results *results = xcalloc(1, sizeof *results);

    results->folder = xstrdup(folder);
    results->facts = json_object();
    return results;
}

static void forget(struct open_result *result)
{
    shown_run_close(&result->run);
    free(result->path);
    result->path = NULL;
}

void results_close(struct results *results)
{
    for (size_t i = 0; i < MAX_RUNS; i++)
        forget(&results->open[i]);
    json_decref(results->facts);
    free(results->folder);
    free(results);
}

/* The list writes the bytes of a name that are no text as \xNN. Returns NULL, or a path to free. */
static char *find_escaped(const char *folder, const char *name)
{
    DIR *entries = strstr(name, "\\x") != NULL ? opendir(folder) : NULL;
    char *path = NULL;

    if (entries == NULL)
        return NULL;
    for (const struct dirent *entry; path == NULL && (entry = readdir(entries)) != NULL;) {
        char *listed = safe_text(entry->d_name);

        if (strcmp(listed, name) == 0)
            path = xasprintf("%s/%s", folder, entry->d_name);
        free(listed);
    }
    closedir(entries);
    return path;
}

/* The path of a result to free, or NULL. */
static char *find_result(const struct results *results, const char *name)
{
    if (name == NULL || *name == '\0' || strchr(name, '/') != NULL || strcmp(name, "..") == 0)
        return NULL;

    char *path = find_escaped(results->folder, name) ?: xasprintf("%s/%s", results->folder, name);

    if (is_served_result(path))
        return path;
    free(path);
    return NULL;
}

json_t *results_facts(struct results *results, const char *name)
{
    char *path = find_result(results, name);

    if (path == NULL)
        return json_null();

    json_int_t fingerprint = (json_int_t)result_fingerprint(path);
    const json_t *known = json_object_get(results->facts, path);
    json_t *facts;

    if (known != NULL && json_integer_value(json_array_get(known, 0)) == fingerprint) {
        facts = json_incref(json_array_get(known, 1));
    } else {
        bool is_lasting;

        facts = result_facts(path, &is_lasting);
        if (is_lasting)
            json_object_set_new_nocheck(results->facts, path,
                                        json_pack("[IO]", fingerprint, facts));
    }
    free(path);
    return facts;
}

static bool is_at(const struct open_result *result, const char *path)
{
    return result->path != NULL && strcmp(result->path, path) == 0;
}

bool results_have_changed(const struct results *results, const char *name, const char *fingerprint)
{
    char *path = fingerprint != NULL ? find_result(results, name) : NULL;
    bool has_changed = path != NULL && strtoull(fingerprint, NULL, 16) != result_fingerprint(path);

    free(path);
    return has_changed;
}

struct trace *results_open_trace(const struct results *results, const char *name, char **error)
{
    char *path = find_result(results, name);
    struct trace *trace = path != NULL ? result_open(path, error) : NULL;

    free(path);
    return trace;
}

/* A read error may have passed. */
static bool is_current(const struct open_result *result, bool is_page)
{
    char *error = trace_read_error(result->run.trace);
    bool has_failed = error != NULL;

    free(error);
    return !has_failed &&
           (result->is_unfinished ? !is_page
                                  : result->run.fingerprint == result_fingerprint(result->path));
}

static bool read_afresh(struct open_result *result, const char *path, char **error)
{
    forget(result);
    result->is_unfinished = result_is_unfinished(path);
    result->run.fingerprint = result->is_unfinished ? 0 : result_fingerprint(path);
    result->run.trace = result_open(path, error);
    if (result->run.trace == NULL)
        return false;
    result->path = xstrdup(path);
    result->run.messages = messages_want(result->run.trace, KEPT_MESSAGES);
    return true;
}

static struct shown_run *get(struct results *results, const char *path, bool is_page, char **error)
{
    if (!is_at(&results->open[results->latest], path))
        results->latest = (results->latest + 1) % MAX_RUNS;

    struct open_result *result = &results->open[results->latest];

    if (is_at(result, path) && is_current(result, is_page))
        return &result->run;
    if (!read_afresh(result, path, error))
        return NULL;
    /* Opening the result of a dead run has finished it, and so has changed its files. */
    if (result->is_unfinished && !result_is_unfinished(path) && !read_afresh(result, path, error))
        return NULL;
    return &result->run;
}

struct shown_run *results_get(struct results *results, const char *name, bool is_page, char **error)
{
    char *path = find_result(results, name);
    struct shown_run *run = path != NULL ? get(results, path, is_page, error) : NULL;

    free(path);
    return run;
}
