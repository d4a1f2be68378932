/* The results in the folder that tprof serve serves. A result is known only by a name that the
 * folder's own listing has, so no request can name a path. One thread at a time may use them. */
#ifndef TPROF_WEB_RESULTS_H
#define TPROF_WEB_RESULTS_H
#include "tools/tprof/web/content.h"

#include <jansson.h>

/* Any thread may call these two. A link counts as no result, as it could lead out of the folder. */
bool is_served_result(const char *path);
/* The names of the results in `folder`, with those first whose folders have changed last. */
json_t *result_names(const char *folder);

struct results *results_open(const char *folder);
void results_close(struct results *results);

/* What the list shows of a result (result_facts.h), or JSON's null if there is none. */
json_t *results_facts(struct results *results, const char *name);

/* Whether a result is no longer the one of which a page has the fingerprint, which may be NULL. */
bool results_have_changed(const struct results *results, const char *name, const char *fingerprint);

/* These return NULL on failure. If the result exists but cannot be read, they also set `*error` to
 * a line to free. */

/* A result that stays open, with its analyses, for later requests. It is read afresh if its files
 * have changed. A live run is read afresh for a page, but not for that page's details. */
struct shown_run *results_get(struct results *results, const char *name, bool is_page,
                              char **error);
/* A trace of the caller's own, to close. */
struct trace *results_open_trace(const struct results *results, const char *name, char **error);

#endif
