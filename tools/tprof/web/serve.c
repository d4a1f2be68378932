/* tprof serve: the page for a folder of results, with the details that one file has no room for. */
#include "common/base/files.h"
#include "tools/tprof/cli/command.h"
#include "tools/tprof/output/file.h"
#include "tools/tprof/reader/safe_text.h"
#include "tools/tprof/web/access.h"
#include "tools/tprof/web/results.h"
#include "tools/tprof/web/runs.h"
#include "tools/tprof/web/server.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <pwd.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_PASSPHRASE_FILE 4096

/* Leaves `*passphrase` NULL if the user set none. It is never an argument, which ps would show. */
static int read_passphrase(const struct call *call, char **passphrase)
{
    const char *file = call_option(call, "passphrase-file"), *set = getenv("TPROF_PASSPHRASE");

    *passphrase = NULL;
    if (file == NULL) {
        *passphrase = set != NULL && *set != '\0' ? xstrdup(set) : NULL;
        return STATUS_OK;
    }

    char *text = read_file(file, MAX_PASSPHRASE_FILE, NULL);

    if (text == NULL)
        return fail(STATUS_WRONG_CALL, "cannot read %s: %s", file, strerror(errno));

    const char *line = text + (strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);

    line += strspn(line, "\r\n");
    if (*line != '\0')
        *passphrase = xasprintf("%.*s", (int)strcspn(line, "\r\n"), line);
    free(text);
    return *passphrase != NULL ? STATUS_OK : fail(STATUS_WRONG_CALL, "%s is empty", file);
}

static void print_address(const struct served *served, uint16_t port, const char *token)
{
    char host[HOST_NAME_MAX + 1] = "", *name = safe_text(served->folder);
    const struct passwd *user = getpwuid(geteuid());

    gethostname(host, sizeof host - 1);
    printf("Serving the results in %s until Ctrl-C, at\n\n    http://127.0.0.1:%u/%s%s\n\n", name,
           port, token != NULL ? "?token=" : "", token ?: "");
    if (token == NULL)
        puts("The browser asks for a password: give the passphrase, with any user name.\n");
    if (served->runs != NULL)
        printf("Runs are allowed: whoever has %s can start any program as %s on %s.\n\n",
               token != NULL ? "this address" : "the passphrase",
               user != NULL ? user->pw_name : "you", host);
    printf("On another machine, first run\n\n    ssh -N -L %u:127.0.0.1:%u %s%s%s\n\n", port, port,
           user != NULL ? user->pw_name : "", user != NULL ? "@" : "", host);
    free(name);
}

static void end_runs(struct runs *runs)
{
    if (runs_are_busy(runs))
        fail(STATUS_OK, "stopping the run that was started from the browser");
    runs_close(runs);
}

static int serve(const struct call *call, const char *folder, uint16_t port, struct secrets secrets)
{
    sigset_t endings;
    int ending;
    char *error = NULL;

    /* The server's threads inherit the mask, so that the signal comes to sigwait. */
    sigemptyset(&endings);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGTERM);
    sigaddset(&endings, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &endings, NULL);

    struct served served = {.folder = folder, .has_source = call_option(call, "source") != NULL};

    if (call_option(call, "allow-runs") != NULL && (served.runs = runs_open()) == NULL)
        return fail(STATUS_BAD_RESULT, "cannot prepare for runs: %s", strerror(errno));
    served.results = results_open(folder);

    struct server *server = server_start(&served, secrets, &port, &error);
    int status = server != NULL ? STATUS_OK : fail(STATUS_BAD_RESULT, "%s", error);

    if (server != NULL) {
        print_address(&served, port, secrets.token);
        /* Nobody could reach a server whose address was not printed. */
        if (stdout_error() == 0)
            sigwait(&endings, &ending);
        /* A second Ctrl-C does not wait for a request that is being answered. */
        pthread_sigmask(SIG_UNBLOCK, &endings, NULL);
        server_stop(server);
    }
    if (served.runs != NULL)
        end_runs(served.runs);
    results_close(served.results);
    free(error);
    return status;
}

static int run_serve(const struct call *call)
{
    const char *folder = call->operand_count > 0 ? call->operands[0] : ".";
    double port = call_number(call, "port", 0);
    char *passphrase = NULL, *token = NULL;

    if (call->operand_count > 1)
        return fail(STATUS_WRONG_CALL, "serve takes one folder, which holds the results");
    if (port > UINT16_MAX)
        return fail(STATUS_WRONG_CALL, "--port must be at most %d", UINT16_MAX);

    DIR *entries = opendir(folder);

    if (entries == NULL)
        return fail(STATUS_BAD_RESULT, "cannot list %s: %s", folder, strerror(errno));
    closedir(entries);

    int status = read_passphrase(call, &passphrase);

    /* A run must not learn it. */
    unsetenv("TPROF_PASSPHRASE");
    if (status == STATUS_OK && passphrase == NULL && (token = new_token()) == NULL)
        status = fail(STATUS_BAD_RESULT, "cannot make a token: %s", strerror(errno));
    if (status == STATUS_OK)
        status = serve(call, folder, (uint16_t)port, (struct secrets){token, passphrase});
    free(passphrase);
    free(token);
    return status;
}

static const struct command command = {
    .name = "serve",
    .summary = "show a folder of results in a browser, also from another machine",
    .description =
        "Lists the results in FOLDER and serves the page of tprof html for each. Its timeline "
        "fetches every call as you zoom in. Results that you tick in the list can be compared, or "
        "drawn as the charts of tprof scale. The server listens on 127.0.0.1 only, and prints its "
        "address and the ssh command that reaches it from another machine.\n"
        "Every request needs the random token in that address. With a passphrase, from "
        "--passphrase-file or the variable TPROF_PASSPHRASE, the address has no token and the "
        "browser asks for the passphrase instead.\n"
        "With --allow-runs the page also has a form that starts a program under tracerun, shows "
        "its output and opens its result. Whoever has the token or the passphrase can then start "
        "any program as you. There is one run at a time, and it ends with the server.",
    .operands = "[FOLDER]",
    .options =
        (const struct command_option[]){
            {"port", 'p', "N", "the port to listen on; the default is a free one"},
            {"passphrase-file", 0, "FILE", "ask for the first line of FILE in place of a token"},
            {"allow-runs", 0, NULL,
             "let the page start and stop runs, whose results go into FOLDER"},
            {"source", 0, NULL,
             "also show the source code of sampled functions, which lies outside the results"},
            {0}},
    .run = run_serve};
REGISTER_COMMAND(command);
