/* Serves the routes (routes.h) over HTTP, on 127.0.0.1 alone. */
#ifndef TPROF_WEB_SERVER_H
#define TPROF_WEB_SERVER_H
#include "tools/tprof/web/routes.h"

#include <stdint.h>

/* A request must bring the token in its address, or the passphrase as the password of HTTP's basic
 * authentication. One of the two is NULL. */
struct secrets {
    const char *token, *passphrase;
};

/* Answers requests on threads of its own. A `*port` of 0 becomes a free one. On failure returns
 * NULL and one line in `*error`, which the caller frees. */
struct server *server_start(const struct served *served, struct secrets secrets, uint16_t *port,
                            char **error);
void server_stop(struct server *server);

#endif
