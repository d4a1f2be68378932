/* The results of a known launcher have the same key. Those of an unknown one have a key each, and
 * must show themselves to be parts of one MPI job. A launcher may repeat a key, so the parts of a
 * job must fit together in either case. */
#include "tools/convert/result/same_launch.h"

#include "common/base/files.h"
#include "common/base/intern.h"
#include "common/base/sort.h"
#include "common/format/clock.h"
#include "common/format/core.h"
#include "common/format/layout.h"
#include "common/format/names.h"
#include "tools/convert/digest.h"
#include "tools/convert/failure.h"
#include "tools/convert/result/import.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MAX_KEY 64
/* A process that died may have lived this long after it was last seen. */
#define UNSEEN_LIFE_NS UINT64_C(500000000)

/* The time on the wall clock in which all of some ranks were alive. */
struct common_life {
    uint64_t last_start_ns, first_end_ns;
};

struct host {
    struct common_life life;
    char *starter;
};

/* What the ranks that have been looked at so far say of their job. */
struct job {
    bool has_one_key;
    uint32_t world_size;
    char *id;
    struct common_life life;
    struct intern host_index, rank_index;
    ARRAY(struct host) hosts;
    name_array holders; /* the name of each rank's process */
};

static const char *property_in(const struct records *digest, const char *name)
{
    struct record record;

    name += strlen(NAME_PREFIX);
    for (size_t cursor = 0; records_next(digest, &cursor, &record);)
        if (record.kind == SPOOL_PROPERTY && strcmp(record_text(&record, 0), name) == 0)
            return record_text(&record, strlen(name) + 1);
    return NULL;
}

/* Keeps the first text that is given, and returns whether `text` is that or none. */
static bool agrees(char **first, const char *text)
{
    if (text == NULL || *text == '\0')
        return true;
    *first = *first ?: xstrdup(text);
    return strcmp(*first, text) == 0;
}

static bool shares_life(struct common_life *life, uint64_t start_ns, uint64_t end_ns)
{
    if (start_ns > life->last_start_ns)
        life->last_start_ns = start_ns;
    if (life->first_end_ns == 0 || end_ns < life->first_end_ns)
        life->first_end_ns = end_ns;
    return life->last_start_ns <= life->first_end_ns;
}

static struct host *host_of(struct job *job, const struct spool_identity *identity)
{
    char *name = xasprintf("%.72s %.40s %" PRIu64 " %" PRIu64, identity->host, identity->boot,
                           identity->pid_namespace, identity->time_namespace);
    bool is_new;
    uint32_t index = intern(&job->host_index, name, strlen(name), &is_new);

    if (is_new)
        *ARRAY_ADD(job->hosts) = (struct host){0};
    free(name);
    return &job->hosts.items[index];
}

/* A result that has been joined before has the processes of its shares, under the same names. */
static bool holds_rank(struct job *job, uint32_t rank, const char *process)
{
    bool is_new;
    uint32_t index = intern(&job->rank_index, &rank, sizeof rank, &is_new);
    char *token = xasprintf("%.*s", (int)strcspn(process, "."), process);

    if (is_new)
        *ARRAY_ADD(job->holders) = NULL;

    bool is_holder = agrees(&job->holders.items[index], token);

    free(token);
    return is_holder;
}

static uint64_t end_on_wall_clock(const struct spool_process *header)
{
    double rate = clock_rate(&header->first, &header->last);
    double life_ns = (double)(header->end_time - header->first.ticks) / rate * 1e9;

    return rate > 0 && life_ns < 0x1p62 ? header->first.wall_ns + (uint64_t)life_ns
                                        : header->last.wall_ns;
}

/* The clocks of different hosts may disagree, so they count only where no key vouches for the
 * ranks. The same holds for the end of a rank that died, which is known only roughly. */
static bool lived_with_the_others(struct job *job, struct host *host,
                                  const struct spool_process *header)
{
    uint64_t start = header->first.wall_ns, end = end_on_wall_clock(header);

    if (header->state != SPOOL_EXITED)
        end = job->has_one_key ? UINT64_MAX : end + UNSEEN_LIFE_NS;
    return shares_life(&host->life, start, end) &&
           (job->has_one_key || shares_life(&job->life, start, end));
}

/* Returns NULL, or why the rank is not one of the job's. */
static const char *add_rank(struct job *job, const char *process,
                            const struct spool_process *header, const struct records *digest)
{
    const char *starter = property_in(digest, PROPERTY_STARTER);
    struct host *host = host_of(job, &header->identity);

    job->world_size = job->world_size ?: header->world_size;
    if (!job->has_one_key && starter == NULL)
        return "its launcher says so";
    if (!agrees(&job->id, property_in(digest, PROPERTY_JOB_ID)))
        return "the job's id differs";
    if (header->world_size != job->world_size)
        return "the number of ranks differs";
    if (!holds_rank(job, header->rank, process))
        return "a rank would be there twice";
    if (!lived_with_the_others(job, host, header))
        return "the ranks did not run at the same time";
    if (!job->has_one_key && !agrees(&host->starter, starter))
        return "different processes started the ranks of one host";
    return NULL;
}

/* The processes that have no digest yet are converted into `scratch`. */
static name_array converted_folders(const struct spool_scan *scan, const char *scratch)
{
    struct spool_scan rest = {0};
    name_array folders = {0};
    char *draft = xasprintf("%s/draft", scratch);

    EACH (process, scan->processes) {
        if (process->is_converted)
            *ARRAY_ADD(folders) = xstrdup(process->folder);
        else
            *ARRAY_ADD(rest.processes) = *process;
    }
    if (rest.processes.count > 0 && checked_make_folder(scratch, ""))
        import_processes(scratch, &rest, draft, &folders);
    free(rest.processes.items);
    free(draft);
    return folders;
}

static void add_result(struct job *job, const char *result, const char *scratch)
{
    struct spool_scan scan = {0};
    name_array folders = {0};
    const char *objection = NULL;
    size_t ranks = 0;

    if (spool_scan_read(&scan, result, true))
        folders = converted_folders(&scan, scratch);
    for (size_t i = 0; i < folders.count && objection == NULL && !failure_is_noted(); i++) {
        struct spool_process header;
        struct records digest;

        if (digest_read(folders.items[i], &header, &digest) && header.rank != SPOOL_NO_RANK) {
            objection = add_rank(job, basename(folders.items[i]), &header, &digest);
            ranks++;
        }
        records_free(&digest);
    }
    if (!job->has_one_key && ranks == 0)
        objection = "it has no rank of an MPI job";
    if (objection != NULL && !failure_is_noted())
        failure_note("%s is from another run than the others: %s", result, objection);
    remove_tree(scratch);
    names_free(&folders);
    spool_scan_free(&scan);
}

static bool have_one_key(const char *const *results, size_t count)
{
    char *first = NULL;
    bool is_one = true;

    for (size_t i = 0; i < count && !failure_is_noted(); i++) {
        char *key = checked_read(results[i], SPOOL_KEY, MAX_KEY, NULL);

        if (key == NULL)
            failure_note("%s is not one host's share of a run", results[i]);
        is_one &= agrees(&first, key);
        free(key);
    }
    free(first);
    return is_one;
}

bool same_launch_check(const char *const *results, size_t count, const char *draft)
{
    struct job job = {.has_one_key = have_one_key(results, count)};

    for (size_t i = 0; i < count && !failure_is_noted(); i++)
        add_result(&job, results[i], draft);
    EACH (host, job.hosts)
        free(host->starter);
    free(job.hosts.items);
    names_free(&job.holders);
    intern_free(&job.host_index);
    intern_free(&job.rank_index);
    free(job.id);
    return !failure_is_noted();
}
