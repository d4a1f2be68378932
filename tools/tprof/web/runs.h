/* The runs that tprof serve --allow-runs starts: one at a time, of which the latest is remembered.
 * Any thread may use them. page/types/server.d.ts describes the JSON. */
#ifndef TPROF_WEB_RUNS_H
#define TPROF_WEB_RUNS_H
#include "tools/tprof/web/run_plan.h"

#include <jansson.h>

/* Call this while the process has one thread. Returns NULL with errno set. */
struct runs *runs_open(void);
/* Stops a run that is alive, and waits for its end. */
void runs_close(struct runs *runs);

bool runs_are_busy(struct runs *runs);

/* Starts a run, and remembers `form` with it. Returns NULL, or a sentence to free. */
char *runs_start(struct runs *runs, const struct run_plan *plan, const json_t *form);

/* Asks the run of that number to end, or kills it if it has been asked. Any other is left alone. */
void runs_stop(struct runs *runs, uint64_t number);

/* The latest run, or JSON's null. If it has that `number`, its output begins at the byte `from`. */
json_t *runs_latest(struct runs *runs, uint64_t number, uint64_t from);

#endif
