#include "libtrace/record/rank.h"

#include "common/base/ranks.h"
#include "libtrace/record/detail.h"
#include "libtrace/record/location.h"
#include "libtrace/record/lock.h"
#include "libtrace/record/renewed.h"
#include "libtrace/record/result_claim.h"
#include "libtrace/record/setup/libraries.h"
#include "libtrace/record/stop.h"
#include "libtrace/record/storage.h"
#include "libtrace/record/watcher.h"

/* The adapters tell each other of MPI calls through these; see libtrace/adapter.h. */
TPROF_THREAD_LOCAL enum tprof_mpi_context tprof_mpi_context;
TPROF_THREAD_LOCAL const struct tprof_mpi_file *tprof_mpi_file;

bool rank_is_selected(uint32_t rank)
{
    return recorder.settings.ranks == NULL || ranks_contain(recorder.settings.ranks, rank);
}

bool rank_any_is_selected(void)
{
    for (uint32_t slot = 0; slot < recorder.launcher.slots; slot++)
        if (rank_is_selected(slot))
            return true;
    return recorder.launcher.slots == 0;
}

bool rank_is_first_selected(void)
{
    for (uint32_t slot = 0; slot < recorder.launcher.slot; slot++)
        if (rank_is_selected(slot))
            return false;
    return true;
}

static void set_rank(uint32_t rank, uint32_t world_size)
{
    recorder.header->rank = rank;
    recorder.header->world_size = recorder.header->slots = world_size;
    recorder.header->world_check = ~(uint64_t)world_size;
    storage_copy_header();
}

void tprof_rank_expect(void)
{
    static bool is_expected;

    tprof_keep_process();
    recorder_lock();
    if (recorder_has_files() && !is_expected) {
        int error = claim_job();

        is_expected = true;
        if (error != 0)
            stop_recording(error);
        /* The claim may have moved the process's folder. */
        watcher_add_process();
        /* With the launcher's slot, a rank that dies or hangs in MPI_Init still has a number. */
        if (recorder.launcher.is_known && recorder.launcher.slot < recorder.launcher.slots)
            set_rank(recorder.launcher.slot, recorder.launcher.slots);
    }
    recorder_unlock();
}

void tprof_rank_set(uint32_t rank, uint32_t world_size)
{
    recorder_lock();
    if (recorder.phase == PHASE_RECORDING || recorder.phase == PHASE_STOPPED) {
        set_rank(rank, world_size);
        detail_set_ranks(world_size);
        locations_measure();
        if (!recorder.launcher.is_known && world_size > 1 && rank == 0)
            tprof_warn("this launcher is unknown, so each rank writes a result of its own; start "
                       "the job with mpirun or srun");
        if (!rank_is_selected(rank)) {
            renewed_discard();
            storage_discard();
            STORE(recorder.phase, PHASE_OFF);
            recorder_new_epoch();
        }
    }
    recorder_unlock();
    libraries_after_mpi_init();
}
