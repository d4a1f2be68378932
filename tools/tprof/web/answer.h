/* What the server's routes share: what is served, a request's query, and the kinds of answer. */
#ifndef TPROF_WEB_ANSWER_H
#define TPROF_WEB_ANSWER_H
#include "tools/tprof/web/results.h"

#include <jansson.h>
#include <stdbool.h>

/* What is served. */
struct served {
    const char *folder;
    struct results *results; /* those in `folder` */
    struct runs *runs;       /* NULL without --allow-runs */
    bool has_source;         /* pages may quote source files */
};

/* A query is an object with an array of the texts that the address gives for each name. This
 * returns the first, or NULL. */
const char *query_text(const json_t *query, const char *name);

enum answer_status {
    ANSWER_OK = 200,
    ANSWER_BAD_REQUEST = 400,
    ANSWER_FORBIDDEN = 403,
    ANSWER_NOT_FOUND = 404,
    ANSWER_BAD_RESULT = 422,
};

struct answer {
    enum answer_status status;
    bool is_html; /* else it is plain text: a packed part (page.h), or what is wrong */
    char *body;   /* to free */
};

/* Takes over `json`. */
struct answer answer_json(json_t *json);
struct answer answer_refusal(enum answer_status status, const char *why);
/* Frees `error`, which is NULL if there is no such result. */
struct answer answer_bad_result(char *error);
/* Replaces an answer that rests on a failed read. */
struct answer answer_checked(struct answer answer, const struct trace *trace);

/* A live run is read afresh for each page, but not for that page's details. On failure returns NULL
 * and fills `answer`. */
struct shown_run *served_result(const struct served *served, const char *name, bool is_page,
                                struct answer *answer);
/* The same for a trace of the caller's own, to close. Setting a view discards a trace's analyses,
 * so the one that stays open cannot be given one. */
struct trace *served_view(const struct served *served, const char *name, const struct view *view,
                          struct answer *answer);

#endif
