/* What the server answers at each address, apart from HTTP and from who may ask. */
#ifndef TPROF_WEB_ROUTES_H
#define TPROF_WEB_ROUTES_H
#include "tools/tprof/web/answer.h"

/* Whether `path` takes a POST with JSON, and nothing else. All other paths change nothing. */
bool takes_post(const char *path);

/* "/" is the server's own page, or the page of `result`, compared with `against` if that is given.
 * The server's own page asks the routes in page/types/server.d.ts, and any other path is a detail
 * (details.h). `input` is the query, or the JSON of a POST. Any thread may call this. */
struct answer answer_request(const struct served *served, const char *path, const json_t *input);

#endif
