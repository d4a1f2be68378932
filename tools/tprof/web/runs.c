#include "tools/tprof/web/runs.h"

#include "common/format/clock.h"
#include "tools/tprof/output/report.h"
#include "tools/tprof/web/keeper.h"
#include "tools/tprof/web/page.h"
#include "tools/tprof/web/results.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Only so many of a run's last bytes are kept. */
#define KEPT_OUTPUT ((uint64_t)256 * 1024)

struct run {
    uint64_t number; /* 0 before the first */
    json_t *form;
    char *line, *result;
    uint64_t start_ns, end_ns;
    bool is_alive, was_stopped;
    int status;       /* from wait, or -1 if it is not known */
    uint64_t printed; /* bytes */
};

struct runs {
    struct keeper keeper;
    pthread_t listener;
    pthread_mutex_t lock; /* of all that follows */
    struct run latest;
    unsigned char output[KEPT_OUTPUT]; /* a ring */
};

/* A run that could not start leaves the empty folder that held its name. */
static void note_end(struct run *run, int status)
{
    run->is_alive = false;
    run->status = status;
    run->end_ns = clock_ns(CLOCK_MONOTONIC);
    rmdir(run->result);
}

static void *listen_to_keeper(void *data)
{
    struct runs *runs = data;
    struct keeper_news news;

    for (bool has_keeper = true; has_keeper;) {
        has_keeper = keeper_listen(&runs->keeper, &news);
        pthread_mutex_lock(&runs->lock);
        for (size_t i = 0; has_keeper && i < news.size; i++)
            runs->output[runs->latest.printed++ % KEPT_OUTPUT] = (unsigned char)news.output[i];
        if (runs->latest.is_alive && (!has_keeper || news.is_end))
            note_end(&runs->latest, has_keeper ? news.status : -1);
        pthread_mutex_unlock(&runs->lock);
    }
    return NULL;
}

struct runs *runs_open(void)
{
    struct keeper keeper;

    if (!keeper_start(&keeper))
        return NULL;

    struct runs *runs = xcalloc(1, sizeof *runs);

    runs->keeper = keeper;
    pthread_mutex_init(&runs->lock, NULL);
    errno = pthread_create(&runs->listener, NULL, listen_to_keeper, runs);
    if (errno == 0)
        return runs;
    close(keeper.socket);
    free(runs);
    return NULL;
}

static void forget(struct run *run)
{
    json_decref(run->form);
    free(run->line);
    free(run->result);
}

void runs_close(struct runs *runs)
{
    keeper_end(&runs->keeper);
    pthread_join(runs->listener, NULL);
    close(runs->keeper.socket);
    forget(&runs->latest);
    free(runs);
}

bool runs_are_busy(struct runs *runs)
{
    pthread_mutex_lock(&runs->lock);

    bool is_busy = runs->latest.is_alive;

    pthread_mutex_unlock(&runs->lock);
    return is_busy;
}

static char *start(struct runs *runs, const struct run_plan *plan, const json_t *form)
{
    if (runs->latest.is_alive)
        return xstrdup("Another run is still going. Stop it, or wait for its end.");
    if (mkdir(plan->result, 0777) != 0)
        return xasprintf("The result %s cannot be made: %s.", plan->result, strerror(errno));
    if (!keeper_run(&runs->keeper, plan->folder, plan->arguments)) {
        char *problem = xasprintf("The run cannot be started: %s.", strerror(errno));

        rmdir(plan->result);
        return problem;
    }
    forget(&runs->latest);
    /* A page may outlast its server, and must not take the next server's run for its own. */
    runs->latest = (struct run){.number = clock_ns(CLOCK_REALTIME) / 1000,
                                .form = json_deep_copy(form),
                                .line = xstrdup(plan->line),
                                .result = xstrdup(plan->result),
                                .start_ns = clock_ns(CLOCK_MONOTONIC),
                                .is_alive = true};
    return NULL;
}

char *runs_start(struct runs *runs, const struct run_plan *plan, const json_t *form)
{
    pthread_mutex_lock(&runs->lock);

    char *problem = start(runs, plan, form);

    pthread_mutex_unlock(&runs->lock);
    return problem;
}

void runs_stop(struct runs *runs, uint64_t number)
{
    pthread_mutex_lock(&runs->lock);
    if (runs->latest.is_alive && runs->latest.number == number) {
        runs->latest.was_stopped = true;
        keeper_stop_run(&runs->keeper);
    }
    pthread_mutex_unlock(&runs->lock);
}

/* The output need not be UTF-8, and a piece may end within a character, so it goes as Base64. */
static json_t *output_json(const struct runs *runs, uint64_t from)
{
    uint64_t end = runs->latest.printed, dropped = end > KEPT_OUTPUT ? end - KEPT_OUTPUT : 0;

    if (from < dropped || from > end)
        from = dropped;

    size_t size = end - from;
    unsigned char *bytes = xcalloc(size + 1, 1);

    for (size_t i = 0; i < size; i++)
        bytes[i] = runs->output[(from + i) % KEPT_OUTPUT];

    char *text = base64(bytes, size);
    json_t *json = json_pack("{so so ss}", "dropped", cell_count(dropped), "from", cell_count(from),
                             "bytes", text);

    free(text);
    free(bytes);
    return json;
}

static json_t *ending_json(const struct run *run)
{
    int status = run->status;
    bool is_signalled = status >= 0 && WIFSIGNALED(status);

    if (run->is_alive)
        return json_null();
    return json_pack(
        "{so so}", "exit_status",
        status >= 0 && WIFEXITED(status) ? cell_count(WEXITSTATUS(status)) : json_null(), "signal",
        is_signalled ? cell_format("%d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)))
                     : json_null());
}

static json_t *run_json(const struct runs *runs, uint64_t from)
{
    const struct run *run = &runs->latest;
    uint64_t end_ns = run->is_alive ? clock_ns(CLOCK_MONOTONIC) : run->end_ns;

    return json_pack(
        "{so so so so sf sb so so}", "number", cell_count(run->number), "form",
        json_deep_copy(run->form), "line", json_string(run->line) ?: cell_text(run->line), "result",
        cell_text(is_served_result(run->result) ? basename(run->result) : NULL), "elapsed_s",
        (double)(end_ns - run->start_ns) / 1e9, "was_stopped", run->was_stopped, "ending",
        ending_json(run), "output", output_json(runs, from));
}

json_t *runs_latest(struct runs *runs, uint64_t number, uint64_t from)
{
    pthread_mutex_lock(&runs->lock);

    json_t *json = runs->latest.number == 0
                       ? json_null()
                       : run_json(runs, runs->latest.number == number ? from : 0);

    pthread_mutex_unlock(&runs->lock);
    return json;
}
