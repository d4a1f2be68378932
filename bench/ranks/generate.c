/* generate MODEL RESULT RANKS: fills the spool of RESULT with the converted process folders of
 * RANKS ranks, fifty on each host. They are copies of MODEL, the folder of a real rank in a run of
 * two. */
#include "common/format/layout.h"
#include "common/format/mpi.h"
#include "tools/convert/digest.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define RANKS_PER_HOST 50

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

static void add_rank(const char *model, const char *folder, const struct spool_process *header,
                     const struct records *original)
{
    char *from = xasprintf("%s/0.evt", model), *to = xasprintf("%s/0.evt", folder);
    struct records digest = {0};
    struct record record;

    for (size_t cursor = 0; records_next(original, &cursor, &record);) {
        if (record.kind == SPOOL_MPI_GROUP)
            add_group(&digest, *(const struct spool_group *)record.data, header);
        else if (record.kind == SPOOL_MPI_COMM)
            add_comm(&digest, &record, header->rank);
        else
            records_add(&digest, record.kind, record.data, record.size, NULL, 0);
    }
    if (mkdir(folder, 0777) != 0 || link(from, to) != 0 || !digest_write(folder, header, &digest))
        err(1, "%s", folder);
    records_free(&digest);
    free(from);
    free(to);
}

int main(int argc, char **argv)
{
    struct spool_process header;
    struct records digest;

    if (argc != 4 || !digest_read(argv[1], &header, &digest))
        errx(2, "usage: generate MODEL RESULT RANKS");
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
