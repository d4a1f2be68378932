/* generate MODEL RESULT RANKS: fills the spool of RESULT with the converted process folders of
 * RANKS ranks, fifty on each host. They are copies of MODEL, the folder of a real rank in a run of
 * two. If that rank was summed, its clock is slowed down so that it seems to have run 12 hours. */
#include "common/base/files.h"
#include "common/format/layout.h"
#include "common/format/mpi.h"
#include "tools/convert/digest.h"
#include "tools/convert/families/mpi/mark_sampler.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define RANKS_PER_HOST 50
#define LONG_RUN_NS (UINT64_C(12) * 3600 * 1000000000)

static void add_group(struct records *digest, struct spool_group group,
                      const struct spool_process *header)
{
    bool is_self = group.size == 1;
    struct spool_rank_run run = {is_self ? header->rank : 0, is_self ? 1 : header->world_size, 1};

    group.size = run.count;
    group.identity += run.first;
    records_add(digest, SPOOL_MPI_GROUP, &group, sizeof group, &run, sizeof run);
}

static void add_comm(struct records *digest, const struct record *record, uint32_t rank)
{
    struct spool_comm comm = *(const struct spool_comm *)record->data;
    const char *name = record_text(record, sizeof comm);

    comm.identity += strcmp(name, "MPI_COMM_SELF") == 0 ? rank : 0;
    records_add(digest, SPOOL_MPI_COMM, &comm, sizeof comm, name, strlen(name) + 1);
}

/* A rank of a large run keeps fewer marks for aligning the clocks. */
static void add_marks(struct records *digest, const struct record *record,
                      const struct spool_process *header)
{
    struct mark_sampler sampler;

    mark_sampler_begin(&sampler, header);

    size_t most = sampler.budget * sizeof(struct spool_mark);

    records_add(digest, record->kind, record->data, record->size < most ? record->size : most, NULL,
                0);
}

static void link_file(const char *model, const char *folder, const char *name)
{
    char *from = xasprintf("%s/%s", model, name), *to = xasprintf("%s/%s", folder, name);

    if (link(from, to) != 0)
        err(1, "%s", to);
    free(from);
    free(to);
}

static void add_rank(const char *model, const char *folder, const struct spool_process *header,
                     const struct records *original)
{
    struct records digest = {0};
    struct record record;

    for (size_t cursor = 0; records_next(original, &cursor, &record);) {
        if (record.kind == SPOOL_MPI_GROUP)
            add_group(&digest, *(const struct spool_group *)record.data, header);
        else if (record.kind == SPOOL_MPI_COMM)
            add_comm(&digest, &record, header->rank);
        else if (record.kind == SPOOL_MPI_MARKS)
            add_marks(&digest, &record, header);
        else
            records_add(&digest, record.kind, record.data, record.size, NULL, 0);
    }
    if (mkdir(folder, 0777) != 0 || !digest_write(folder, header, &digest))
        err(1, "%s", folder);
    link_file(model, folder, "0.evt");
    /* The thread's samples. */
    if (file_exists(model, "1.evt"))
        link_file(model, folder, "1.evt");
    if (file_exists(model, SPOOL_TOTALS))
        link_file(model, folder, SPOOL_TOTALS);
    records_free(&digest);
}

/* The number of slices in a result stops growing after a second, so the model has as many as a long
 * run. */
static void slow_down(struct spool_process *header)
{
    header->is_monotonic = false;
    header->last.monotonic_ns = header->first.monotonic_ns + LONG_RUN_NS;
    header->last.wall_ns = header->first.wall_ns + LONG_RUN_NS;
}

int main(int argc, char **argv)
{
    struct spool_process header;
    struct records digest;

    if (argc != 4 || !digest_read(argv[1], &header, &digest))
        errx(2, "usage: generate MODEL RESULT RANKS");
    if (file_exists(argv[1], SPOOL_TOTALS))
        slow_down(&header);
    header.world_size = header.slots = strtoul(argv[3], NULL, 10);
    for (header.rank = 0; header.rank < header.world_size; header.rank++) {
        char *folder = xasprintf("%s/" SPOOL_PROCESSES "/rank-%u.0", argv[2], header.rank);

        header.slot = header.rank;
        header.identity.pid = 1000 + header.rank;
        snprintf(header.identity.host, sizeof header.identity.host, "node%u",
                 header.rank / RANKS_PER_HOST);
        add_rank(argv[1], folder, &header, &digest);
        free(folder);
    }
    records_free(&digest);
    return 0;
}
