/* The results in the folder that tprof serve serves. A result is known only by a name that the
 * folder's own listing has, so no request can name a path. One thread at a time may use them. */
#ifndef TPROF_WEB_RESULTS_H
#define TPROF_WEB_RESULTS_H
#include "tools/tprof/web/content.h"

#include <jansson.h>

struct results *results_open(const char *folder);
void results_close(struct results *results);

/* [{name, changed, finished}…] */
json_t *results_list(const struct results *results);

/* These return NULL on failure. If the result exists but cannot be read, they also set `*error` to
 * a line to free. */

/* A result that stays open, with its analyses, for later requests. With `rereads_live`, one whose
 * run is still alive is read afresh. */
struct shown_run *results_get(struct results *results, const char *name, bool rereads_live,
                              char **error);
/* A trace of the caller's own, to close. */
struct trace *results_open_trace(const struct results *results, const char *name, char **error);

#endif
