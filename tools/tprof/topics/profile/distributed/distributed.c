#include "tools/tprof/topics/profile/distributed/distributed.h"

#include "common/base/install.h"
#include "common/base/sort.h"
#include "tools/tprof/topics/profile/distributed/transport.h"

#include <dlfcn.h>
#include <jansson.h>
#include <stdio.h>
#include <string.h>

static const char *const SONAMES[] = {MPI_SONAMES NULL};

static struct {
    const struct transport *transport;
    int rank, size;
    bool helpers_wait; /* for their orders */
} team;

static long number_in(const char *variable)
{
    const char *value = getenv(variable);

    return value != NULL ? strtol(value, NULL, 10) : 0;
}

static const struct transport *load_transport(bool is_open_mpi)
{
    for (size_t i = 0; SONAMES[i] != NULL; i++) {
        char *name = xasprintf("share-over-%s", SONAMES[i]), *path = install_private_path(name);
        void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
        const struct transport *transport =
            library != NULL ? dlsym(library, TRANSPORT_SYMBOL) : NULL;
        /* An MPI's own plug-ins look for its symbols among the global ones. */
        bool fits = transport != NULL && transport->is_open_mpi == is_open_mpi &&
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
    fwrite(&profile->threads.count, sizeof profile->threads.count, 1, out);
    EACH (thread, profile->threads) {
        const struct findings *found = &trace->locations.items[thread->location].found;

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

/* A pointer that was packed only says whether what it pointed to follows. */
static void unpack(const char *at, struct trace *trace, struct profile *profile)
{
    size_t threads;

    for (at = take(at, &threads, sizeof threads); threads > 0; threads--) {
        struct thread_profile *thread = ARRAY_ADD(profile->threads);

        at = take(at, thread, sizeof *thread);

        struct findings *found = &trace->locations.items[thread->location].found;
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

/* What the helpers must agree on with the first process, beside the result's name. */
static json_int_t fingerprint(const struct trace *trace)
{
    uint64_t sum = trace->length ^ trace->functions.count << 20 ^ trace->locations.count << 40;

    return (json_int_t)(sum >> 1);
}

/* An empty parcel says that the result cannot be read here. */
static struct parcel read_share(const char *text)
{
    json_t *order = json_loads(text, 0, NULL);
    struct parcel parcel = {0};
    struct view view = {.ranks = json_string_value(json_object_get(order, "ranks")),
                        .from = json_real_value(json_object_get(order, "from")),
                        .to = json_real_value(json_object_get(order, "to")),
                        .phase = json_string_value(json_object_get(order, "phase"))};
    char *error = NULL;
    struct trace *trace = trace_open(text + strlen(text) + 1, &error);

    if (trace != NULL &&
        fingerprint(trace) == json_integer_value(json_object_get(order, "fingerprint")) &&
        trace_set_view(trace, &view, &error)) {
        FILE *out = open_memstream(&parcel.bytes, &parcel.size);

        trace_share(trace, team.rank, team.size);
        pack(out, trace, trace_result(trace, &profile_analysis));
        fclose(out);
    }
    trace_close(trace);
    json_decref(order);
    free(error);
    return parcel;
}

static void help(void)
{
    struct parcel order = team.transport->receive(0);

    if (order.size > 0) {
        struct parcel share = read_share(order.bytes);

        team.transport->send(0, share);
        free(share.bytes);
    }
    free(order.bytes);
    team.transport->stop();
}

bool share_begin(bool uses_profile)
{
    bool is_open_mpi = number_in("OMPI_COMM_WORLD_SIZE") > 0;

    if (number_in(is_open_mpi ? "OMPI_COMM_WORLD_SIZE" : "PMI_SIZE") <= 1)
        return true;
    team.transport = uses_profile ? load_transport(is_open_mpi) : NULL;
    if (team.transport == NULL)
        return number_in(is_open_mpi ? "OMPI_COMM_WORLD_RANK" : "PMI_RANK") == 0;
    team.transport->start(&team.rank, &team.size);
    team.helpers_wait = team.rank == 0;
    if (team.rank > 0)
        help();
    return team.rank == 0;
}

static void send_orders(struct parcel order)
{
    for (int rank = 1; team.helpers_wait && rank < team.size; rank++)
        team.transport->send(rank, order);
    team.helpers_wait = false;
}

void share_end(void)
{
    send_orders((struct parcel){0});
    if (team.transport != NULL)
        team.transport->stop();
}

/* The view as JSON, a zero byte, and the result's path, which need not be UTF-8. */
static struct parcel write_order(const struct trace *trace)
{
    json_t *order = json_pack("{sI ss* sf sf ss*}", "fingerprint", fingerprint(trace), "ranks",
                              trace->view.ranks, "from", trace->view.from, "to", trace->view.to,
                              "phase", trace->view.phase);
    struct parcel parcel = {0};
    FILE *out = open_memstream(&parcel.bytes, &parcel.size);

    json_dumpf(order, out, 0);
    fprintf(out, "%c%s", '\0', trace->path);
    fclose(out);
    json_decref(order);
    return parcel;
}

static int by_location(const void *left, const void *right)
{
    return COMPARE(((const struct thread_profile *)left)->location,
                   ((const struct thread_profile *)right)->location);
}

static void read_own_share(struct trace *trace, struct profile *profile, int share)
{
    trace_share(trace, share, team.size);
    trace_want_into(trace, &profile_analysis, profile);
    trace_read(trace);
}

const struct profile *shared_profile(struct trace *trace)
{
    if (!team.helpers_wait)
        return trace_result(trace, &profile_analysis);

    struct parcel order = write_order(trace);
    struct profile *profile = trace_want(trace, &profile_analysis);

    send_orders(order);
    free(order.bytes);
    trace_share(trace, 0, team.size);
    trace_read(trace);
    for (int rank = 1; rank < team.size; rank++) {
        struct parcel share = team.transport->receive(rank);

        /* A helper may not see the result, or see a later state of a live run. */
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
