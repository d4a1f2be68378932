/* What the server answers at each address, apart from HTTP and from who may ask. */
#ifndef TPROF_WEB_ROUTES_H
#define TPROF_WEB_ROUTES_H
#include <stdbool.h>

/* What is served. One request is answered at a time. */
struct served {
    const char *folder;
    struct results *results; /* those in `folder` */
    bool has_source;         /* pages may quote source files */
};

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

/* "/" is the list of results, or the page of `result`, compared with `against` if that is given.
 * "/timeline" is a part of a result's timeline, and "/profile" its profile between two times. */
struct answer answer_request(const struct served *served, const char *path,
                             const struct query *query);

#endif
