/* Who may use the server. On a shared machine any user can reach a loopback port, and any web site
 * can make a browser ask for one. */
#ifndef TPROF_WEB_ACCESS_H
#define TPROF_WEB_ACCESS_H
#include <stdbool.h>

/* Whether a Host header, which may be NULL, names this machine's loopback. Any port will do, since
 * a tunnel may change it. A site that points its own name at 127.0.0.1 fails here. */
bool is_loopback_host(const char *host);

/* Whether a request comes from a page of this server, as the browser knows it under `host`. That
 * has the port of a tunnel, if there is one. `origin` may be NULL or "null", which both fail. */
bool is_own_origin(const char *origin, const char *host);

/* 128 random bits in hexadecimal, to free; NULL with errno set if the system has none. */
char *new_token(void);

/* Compares in a time that does not tell how much of `given`, which may be NULL, was right. */
bool is_secret(const char *given, const char *secret);

#endif
