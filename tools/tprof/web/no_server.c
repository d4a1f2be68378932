/* Stands in for server.c where libmicrohttpd is missing. */
#include "common/base/alloc.h"
#include "tools/tprof/web/server.h"

struct server *server_start(const struct served *served, struct secrets secrets, uint16_t *port,
                            char **error)
{
    (void)served, (void)secrets, (void)port;
    *error = xstrdup("this tprof was built without libmicrohttpd, which serve needs: install "
                     "libmicrohttpd-dev and build it again, or write a file with tprof html");
    return NULL;
}

void server_stop(struct server *server)
{
    (void)server;
}
