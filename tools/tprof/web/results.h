/* What the server has to offer, apart from HTTP: the results in one folder, their pages and their
 * details. A result is known only by a name that the folder's own listing has, so no request can
 * name a path. One request is answered at a time. */
#ifndef TPROF_WEB_RESULTS_H
#define TPROF_WEB_RESULTS_H
#include <stdbool.h>
#include <stddef.h>

enum answer_status {
    ANSWER_OK = 200,
    ANSWER_BAD_REQUEST = 400,
    ANSWER_NOT_FOUND = 404,
    ANSWER_BAD_RESULT = 422,
};

struct answer {
    enum answer_status status;
    bool is_html; /* else it is plain text: a packed part (page.h), or what is wrong */
    char *body;   /* to free */
};

/* The parts of an address. Each may be NULL. */
struct query {
    const char *result, *against;
    const char *from, *to;    /* seconds */
    const char *first, *last; /* locations */
};

struct results *results_open(const char *folder, bool has_source);
void results_close(struct results *results);

/* "/" is the list of results, or the page of `result`, compared with `against` if that is given.
 * "/timeline" is a part of a result's timeline, and "/profile" its profile between two times. */
struct answer results_answer(struct results *results, const char *path, const struct query *query);

#endif
