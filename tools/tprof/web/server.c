#include "tools/tprof/web/server.h"

#include "common/base/alloc.h"
#include "tools/tprof/web/access.h"

#include <errno.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_CONNECTIONS 64
#define IDLE_SECONDS 60
#define MAX_BODY 32768
/* The releases of libmicrohttpd differ in their names for this status. */
#define CONTENT_TOO_LARGE 413
/* A wrong passphrase holds up all further tries for so long, which makes guessing slow. */
#define WRONG_GUESS_MICROSECONDS 250000

struct server {
    struct MHD_Daemon *daemon;
    const struct served *served;
    struct secrets secrets;
    pthread_mutex_t guess_lock;
};

struct body {
    size_t size, room;
    char bytes[];
};

static const char *header(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static const char *argument(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, name);
}

/* `allowed` names the methods for a request that has another, and is NULL otherwise. */
static enum MHD_Result respond(struct MHD_Connection *connection, unsigned status, bool is_html,
                               const char *body, const char *allowed)
{
    static const char *const HEADERS[][2] = {{"Cache-Control", "no-store"},
                                             {"Referrer-Policy", "no-referrer"},
                                             {"X-Content-Type-Options", "nosniff"},
                                             {"X-Frame-Options", "DENY"},
                                             {"Cross-Origin-Resource-Policy", "same-origin"}};
    struct MHD_Response *response =
        MHD_create_response_from_buffer(strlen(body), (void *)body, MHD_RESPMEM_MUST_COPY);

    if (response == NULL)
        return MHD_NO;
    for (size_t i = 0; i < COUNT_OF(HEADERS); i++)
        MHD_add_response_header(response, HEADERS[i][0], HEADERS[i][1]);
    MHD_add_response_header(response, "Content-Type",
                            is_html ? "text/html; charset=utf-8" : "text/plain; charset=utf-8");
    if (status == MHD_HTTP_UNAUTHORIZED)
        MHD_add_response_header(response, "WWW-Authenticate",
                                "Basic realm=\"tprof\", charset=\"UTF-8\"");
    if (allowed != NULL)
        MHD_add_response_header(response, "Allow", allowed);

    enum MHD_Result result = MHD_queue_response(connection, status, response);

    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result refuse(struct MHD_Connection *connection, unsigned status, const char *why)
{
    return respond(connection, status, false, why, NULL);
}

static bool knows_passphrase(struct server *server, struct MHD_Connection *connection)
{
    char *password = NULL, *user = MHD_basic_auth_get_username_password(connection, &password);

    pthread_mutex_lock(&server->guess_lock);

    bool knows = is_secret(password, server->secrets.passphrase);

    if (!knows && password != NULL)
        usleep(WRONG_GUESS_MICROSECONDS);
    pthread_mutex_unlock(&server->guess_lock);
    MHD_free(password);
    MHD_free(user);
    return knows;
}

/* The name of a result need not be UTF-8. */
static enum MHD_Result add_argument(void *query, enum MHD_ValueKind kind, const char *name,
                                    const char *value)
{
    (void)kind;
    if (json_object_get(query, name) == NULL)
        json_object_set_new(query, name, json_array());
    json_array_append_new(json_object_get(query, name), json_string_nocheck(value ?: ""));
    return MHD_YES;
}

static enum MHD_Result answer_whole(const struct server *server, struct MHD_Connection *connection,
                                    const char *path, const struct body *body)
{
    json_t *input = takes_post(path) ? json_loadb(body->bytes, body->size, 0, NULL) : json_object();

    if (input == NULL)
        return refuse(connection, MHD_HTTP_BAD_REQUEST, "The request is not JSON.\n");
    if (!takes_post(path))
        MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, add_argument, input);

    struct answer answer = answer_request(server->served, path, input);
    enum MHD_Result result = respond(connection, answer.status, answer.is_html, answer.body, NULL);

    free(answer.body);
    json_decref(input);
    return result;
}

/* Refuses a request by its headers, or makes room for its body. */
static enum MHD_Result admit(struct server *server, struct MHD_Connection *connection,
                             const char *path, const char *method, void **request)
{
    const char *token = server->secrets.token, *host = header(connection, "Host");
    bool is_post = strcmp(method, "POST") == 0;
    bool is_get = strcmp(method, "GET") == 0 || strcmp(method, "HEAD") == 0;

    if (!is_loopback_host(host))
        return refuse(connection, MHD_HTTP_FORBIDDEN,
                      "This server answers only as localhost or 127.0.0.1.\n");
    if (token != NULL && !is_secret(argument(connection, "token"), token))
        return refuse(connection, MHD_HTTP_FORBIDDEN,
                      "Open the whole address that tprof serve printed, with its token.\n");
    if (token == NULL && !knows_passphrase(server, connection))
        return refuse(connection, MHD_HTTP_UNAUTHORIZED,
                      "Give the passphrase as the password, with any user name.\n");
    if (takes_post(path) && !is_post)
        return respond(connection, MHD_HTTP_METHOD_NOT_ALLOWED, false, "This needs a POST.\n",
                       "POST");
    if (!takes_post(path) && !is_get)
        return respond(connection, MHD_HTTP_METHOD_NOT_ALLOWED, false,
                       "Nothing can be changed here.\n", "GET, HEAD");
    /* A browser adds a passphrase that it knows to the requests of any site. */
    if (is_post && !is_own_origin(header(connection, "Origin"), host))
        return refuse(connection, MHD_HTTP_FORBIDDEN,
                      "Only this server's own page may start or stop a run.\n");
    if (header(connection, "Transfer-Encoding") != NULL)
        return refuse(connection, MHD_HTTP_LENGTH_REQUIRED, "A request must give its length.\n");

    size_t length = strtoul(header(connection, "Content-Length") ?: "0", NULL, 10);

    if (length > MAX_BODY)
        return refuse(connection, CONTENT_TOO_LARGE, "The form holds more than 32 KiB.\n");

    struct body *body = *request = xcalloc(1, sizeof *body + length);

    body->room = length;
    return MHD_YES;
}

/* This is called for the headers, for each piece of the body, and at the end. */
static enum MHD_Result handle(void *server, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *piece,
                              size_t *piece_size, void **request)
{
    struct body *body = *request;

    (void)version;
    if (body == NULL)
        return admit(server, connection, path, method, request);
    if (*piece_size == 0)
        return answer_whole(server, connection, path, body);
    if (*piece_size > body->room - body->size)
        return MHD_NO;
    memcpy(body->bytes + body->size, piece, *piece_size);
    body->size += *piece_size;
    *piece_size = 0;
    return MHD_YES;
}

static void forget_request(void *server, struct MHD_Connection *connection, void **request,
                           enum MHD_RequestTerminationCode why)
{
    (void)server, (void)connection, (void)why;
    free(*request);
    *request = NULL;
}

struct server *server_start(const struct served *served, struct secrets secrets, uint16_t *port,
                            char **error)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(*port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    struct server *server = xcalloc(1, sizeof *server);

    *server = (struct server){NULL, served, secrets, PTHREAD_MUTEX_INITIALIZER};
    server->daemon = MHD_start_daemon(
        MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION, *port, NULL, NULL, handle,
        server, MHD_OPTION_SOCK_ADDR, &address, MHD_OPTION_CONNECTION_LIMIT, MAX_CONNECTIONS,
        MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS, MHD_OPTION_NOTIFY_COMPLETED, forget_request,
        NULL, MHD_OPTION_END);
    if (server->daemon == NULL) {
        *error = xasprintf("cannot listen on port %u: %s; without --port a free one is taken",
                           *port, strerror(errno));
        free(server);
        return NULL;
    }
    *port = MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_BIND_PORT)->port;
    return server;
}

void server_stop(struct server *server)
{
    MHD_stop_daemon(server->daemon);
    free(server);
}
