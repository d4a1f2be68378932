/* What the server answers at each address, apart from HTTP and from who may ask. */
#ifndef TPROF_WEB_ROUTES_H
#define TPROF_WEB_ROUTES_H
#include "tools/tprof/web/answer.h"

/* "/" is the list of results, or the page of `result`, compared with `against` if that is given.
 * Any other path is a detail (details.h). */
struct answer answer_request(const struct served *served, const char *path, const json_t *query);

#endif
