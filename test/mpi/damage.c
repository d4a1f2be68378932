/* The converter on damaged MPI definitions, under the sanitizers. */
#include "common/format/mpi.h"
#include "test/support/random.h"
#include "tools/convert/families/family.h"

#include <criterion/criterion.h>
#include <string.h>

enum {
    RANKS = 6
};

/* With a seed, one in four definitions is cut short or has a word changed. */
static void add(struct records *digest, uint64_t *seed, uint16_t kind, const void *head,
                size_t head_size, const void *tail, size_t tail_size)
{
    static const uint32_t values[] = {0, 1, 2, RANKS, 1 << 30, 1U << 31, UINT32_MAX};
    uint32_t words[16] = {0};
    size_t size = head_size + tail_size;

    memcpy(words, head, head_size);
    memcpy((char *)words + head_size, tail, tail_size);
    if (seed != NULL && random_below(seed, 8) == 0)
        size = random_below(seed, size);
    else if (seed != NULL && random_below(seed, 7) == 0)
        words[random_below(seed, size / 4)] = values[random_below(seed, COUNT_OF(values))];
    records_add(digest, kind, words, size, NULL, 0);
}

static struct records digest_of(uint64_t *seed)
{
    const struct spool_rank_run runs[] = {{4, 3, -2}, {1, 3, 2}};
    const struct spool_dimension grid[] = {{2, 0}, {3, 1}};
    const struct spool_comm comms[] = {{20, 0, 0, SPOOL_MPI_NONE, SPOOL_MPI_NONE},
                                       {22, 1, 0, SPOOL_MPI_NONE, 0}};
    struct records digest = {0};

    add(&digest, seed, SPOOL_MPI_GROUP, &(struct spool_group){10, 0, RANKS},
        sizeof(struct spool_group), runs, sizeof runs);
    for (int i = 0; i < 2; i++)
        add(&digest, seed, SPOOL_MPI_COMM, &comms[i], sizeof comms[i], "made", sizeof "made");
    add(&digest, seed, SPOOL_MPI_COMM_NAME, &comms[1].id, 4, "named", sizeof "named");
    add(&digest, seed, SPOOL_MPI_GRID, &comms[1].id, 4, grid, sizeof grid);
    add(&digest, seed, SPOOL_MPI_WINDOW, &(struct spool_window){30, 0, 1},
        sizeof(struct spool_window), "", 0);
    return digest;
}

/* Returns how many communicators the archive gets. */
static uint32_t merge_two_ranks(uint64_t *seed)
{
    struct merged_run run = {.world_size = RANKS, .symbols = symbols_new()};
    void *unifier = mpi_family.unify_begin(&run);

    for (uint32_t rank = 0; rank < 2; rank++) {
        struct conversion conversion = {.header.world_size = RANKS, .digest = digest_of(seed)};
        struct process *process = ARRAY_ADD(run.processes);

        process->ref = rank;
        mpi_family.convert_end(mpi_family.convert_begin(&conversion), &conversion);
        mpi_family.unify_process(unifier, &run, process, &conversion.digest);
        records_free(&conversion.digest);
    }
    mpi_family.unify_end(unifier, &run);

    uint32_t comms = intern_count(&run.definitions.comms);
    for (uint32_t local = 0; local < 2; local++) {
        uint32_t mapped = process_mapped(run.processes.items, OTF2_MAPPING_COMM, local);

        if (mapped >= comms && mapped != OTF2_UNDEFINED_UINT32)
            cr_assert_fail("communicator %u is not defined", mapped);
    }
    mpi_family.release(unifier);
    merged_run_free(&run);
    return comms;
}

Test(mpi_damage, definitions_are_used_or_dropped)
{
    uint64_t seed = 3;
    int with_losses = 0;

    cr_assert_eq(merge_two_ranks(NULL), 2);
    for (int trial = 0; trial < 3000; trial++)
        with_losses += merge_two_ranks(&seed) < 2;
    cr_assert_gt(with_losses, 0);
}
