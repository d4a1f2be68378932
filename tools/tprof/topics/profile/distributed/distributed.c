#include "tools/tprof/topics/profile/distributed/distributed.h"

#include "common/base/install.h"
#include "common/base/sort.h"
#include "tools/tprof/cli/command.h"
#include "tools/tprof/cli/result.h"
#include "tools/tprof/reader/safe_text.h"
#include "tools/tprof/reader/summed.h"
#include "tools/tprof/topics/profile/distributed/launch.h"
#include "tools/tprof/topics/profile/distributed/transport.h"

#include <dlfcn.h>
#include <jansson.h>
#include <stdio.h>
#include <string.h>

static const char *const SONAMES[] = {MPI_SONAMES NULL};

static struct {
    const struct transport *transport;
    int rank, size;
    bool others_wait; /* for a request from the first process */
} job;

static const struct transport *load_transport(bool is_open_mpi)
{
    for (size_t i = 0; SONAMES[i] != NULL; i++) {
        char *name = xasprintf("share-over-%s", SONAMES[i]), *path = install_private_path(name);
        void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
        const struct transport *transport =
            library != NULL ? dlsym(library, TRANSPORT_SYMBOL) : NULL;
        /* An MPI's own plug-ins look for its symbols among the global ones. */
        bool fits = transport != NULL && transport->is_open_mpi == is_open_mpi &&
                    !(transport->predates_prrte && getenv("PRTE_LAUNCHED") != NULL) &&
                    dlopen(path, RTLD_LAZY | RTLD_GLOBAL) != NULL;

        free(name);
        free(path);
        if (fits)
            return transport;
        if (library != NULL)
            dlclose(library);
    }
    return NULL;
}

static void pack(FILE *out, const struct trace *trace, const struct profile *profile)
{
    struct totals_findings findings = trace_findings(trace);

    fwrite(&findings, sizeof findings, 1, out);
    fwrite(&profile->threads.count, sizeof profile->threads.count, 1, out);
    EACH (thread, profile->threads) {
        const struct location_scan *found = &trace->locations.items[thread->location].found;

        fwrite(thread, sizeof *thread, 1, out);
        fwrite(found, sizeof *found, 1, out);
        fwrite(thread->rows, sizeof *thread->rows, thread->count, out);
        if (thread->counts != NULL)
            fwrite(thread->counts, sizeof *thread->counts, thread->count * profile->counters.count,
                   out);
        if (found->damage != NULL)
            fwrite(found->damage, 1, strlen(found->damage) + 1, out);
    }
}

static const char *take(const char *at, void *into, size_t size)
{
    memcpy(into, at, size);
    return at + size;
}

/* A pointer in the packed bytes is meaningless here, except that it is NULL if no data follows for
 * it. */
static void unpack(const char *at, struct trace *trace, struct profile *profile)
{
    struct totals_findings findings;
    size_t threads;

    at = take(at, &findings, sizeof findings);
    trace_add_findings(trace, findings);
    for (at = take(at, &threads, sizeof threads); threads > 0; threads--) {
        struct thread_profile *thread = ARRAY_ADD(profile->threads);

        at = take(at, thread, sizeof *thread);

        struct location_scan *found = &trace->locations.items[thread->location].found;
        size_t rows = thread->count * sizeof *thread->rows;
        size_t counts = thread->count * profile->counters.count * sizeof *thread->counts;

        at = take(at, found, sizeof *found);
        at = take(at, thread->rows = xcalloc(rows, 1), rows);
        if (thread->counts != NULL)
            at = take(at, thread->counts = xcalloc(counts, 1), counts);
        if (found->damage != NULL) {
            found->damage = trace_keep_text(trace, at);
            at += strlen(at) + 1;
        }
    }
}

/* What the other processes must agree on with the first process, beside the result's name. */
static json_int_t fingerprint(const struct trace *trace)
{
    uint64_t sum = trace->length ^ trace->functions.count << 20 ^ trace->locations.count << 40;

    return (json_int_t)(sum >> 1);
}

/* An empty buffer says that the result cannot be read here. */
static struct buffer read_share(const char *text)
{
    json_t *request = json_loads(text, 0, NULL);
    struct buffer buffer = {0};
    struct view view = {.ranks = json_string_value(json_object_get(request, "ranks")),
                        .from = json_real_value(json_object_get(request, "from")),
                        .to = json_real_value(json_object_get(request, "to")),
                        .phase = json_string_value(json_object_get(request, "phase"))};
    char *error = NULL;
    struct trace *trace = result_open(text + strlen(text) + 1, &error);

    if (trace != NULL &&
        fingerprint(trace) == json_integer_value(json_object_get(request, "fingerprint")) &&
        trace_set_view(trace, &view, &error)) {
        trace_share(trace, job.rank, job.size);

        const struct profile *profile = trace_result(trace, &profile_analysis);

        error = trace_read_error(trace);
        if (error == NULL) {
            FILE *out = open_memstream(&buffer.bytes, &buffer.size);

            pack(out, trace, profile);
            fclose(out);
        }
    }
    trace_close(trace);
    json_decref(request);
    free(error);
    return buffer;
}

static void serve_first(void)
{
    struct buffer request = job.transport->receive(0);

    if (request.size > 0) {
        struct buffer share = read_share(request.bytes);

        job.transport->send(0, share);
        free(share.bytes);
    }
    free(request.bytes);
    job.transport->stop();
    job.transport = NULL;
}

static void start_mpi(const struct launch *launch, char **argv)
{
    if (launch->has_other_hosts)
        launch_doubt(launch, argv);
    job.transport->start(&job.rank, &job.size);
    if (launch->has_other_hosts)
        launch_confirm();
}

/* The processes of one host know from their meeting that they have the same command. */
static bool has_command_of_first(const struct launch *launch)
{
    struct buffer own = {(char *)&launch->command, sizeof launch->command};

    if (!launch->has_other_hosts)
        return true;
    if (job.rank == 0) {
        for (int rank = 1; rank < job.size; rank++)
            job.transport->send(rank, own);
        return true;
    }

    struct buffer first = job.transport->receive(0);
    bool is_same = first.size == own.size && memcmp(first.bytes, own.bytes, own.size) == 0;

    free(first.bytes);
    return is_same;
}

bool distributed_begin(char **argv, bool uses_profile)
{
    struct launch launch = launch_meet(argv);

    if (launch.can_start_mpi && (uses_profile || launch.has_other_hosts))
        job.transport = load_transport(launch.is_open_mpi);
    /* Without MPI nothing proves that the other hosts run the same command, so each runs it. */
    if (job.transport == NULL)
        return launch.rank == 0 || launch.is_first_of_host;
    start_mpi(&launch, argv);
    job.others_wait = job.rank == 0;

    bool has_own_command = !has_command_of_first(&launch);

    if (job.rank == 0)
        return true;
    serve_first();
    return has_own_command && launch.is_first_of_host;
}

static void send_requests(struct buffer request)
{
    for (int rank = 1; job.others_wait && rank < job.size; rank++)
        job.transport->send(rank, request);
    job.others_wait = false;
}

void distributed_end(void)
{
    send_requests((struct buffer){0});
    if (job.transport != NULL)
        job.transport->stop();
}

/* The view as JSON, a zero byte, and the result's path, which need not be UTF-8. */
static struct buffer write_request(const struct trace *trace)
{
    char *phase = trace->view.phase != NULL ? safe_text(trace->view.phase) : NULL;
    json_t *request = json_pack("{sI ss* sf sf ss*}", "fingerprint", fingerprint(trace), "ranks",
                                trace->view.ranks, "from", trace->view.from, "to", trace->view.to,
                                "phase", phase);
    struct buffer buffer = {0};
    FILE *out = open_memstream(&buffer.bytes, &buffer.size);

    json_dumpf(request, out, 0);
    fprintf(out, "%c%s", '\0', trace->path);
    fclose(out);
    json_decref(request);
    free(phase);
    return buffer;
}

static int by_location(const void *left, const void *right)
{
    return COMPARE(((const struct thread_profile *)left)->location,
                   ((const struct thread_profile *)right)->location);
}

static void read_own_share(struct trace *trace, struct profile *profile, int share)
{
    trace_share(trace, share, job.size);
    trace_want_into(trace, &profile_analysis, profile);
    trace_read(trace);
}

const struct profile *distributed_profile(struct trace *trace)
{
    if (!job.others_wait)
        return trace_result(trace, &profile_analysis);

    struct buffer request = write_request(trace);
    struct profile *profile = trace_want(trace, &profile_analysis);

    send_requests(request);
    free(request.bytes);
    trace_share(trace, 0, job.size);
    trace_read(trace);
    for (int rank = 1; rank < job.size; rank++) {
        struct buffer share = job.transport->receive(rank);

        /* Another process may not see the result, or see a later state of a live run. */
        if (share.size > 0)
            unpack(share.bytes, trace, profile);
        else
            read_own_share(trace, profile, rank);
        free(share.bytes);
    }
    trace_share(trace, 0, 1);
    SORT(profile->threads, by_location);
    return profile;
}
