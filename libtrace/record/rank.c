#include "libtrace/record/rank.h"

#include "common/base/ranks.h"
#include "common/format/names.h"
#include "libtrace/record/ancestors.h"
#include "libtrace/record/detail.h"
#include "libtrace/record/location.h"
#include "libtrace/record/lock.h"
#include "libtrace/record/messages.h"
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
    if (recorder.header->rank == rank && recorder.header->world_size == world_size)
        return;
    recorder.header->rank = rank;
    recorder.header->world_size = recorder.header->slots = world_size;
    recorder.header->world_check = ~(uint64_t)world_size;
    storage_copy_header();
}

static void enter_job(void)
{
    int error = claim_job();

    if (error != 0)
        stop_recording(error);
    /* The claim may have moved the process's folder. */
    watcher_add_process();
}

void tprof_rank_expect(void)
{
    static bool is_expected;

    tprof_keep_process();
    recorder_lock();
    if (recorder_has_files() && !is_expected && !recorder.launcher.awaits_rank) {
        is_expected = true;
        enter_job();
        /* With the launcher's slot, a rank that dies or hangs in MPI_Init still has a number. */
        if (recorder.launcher.is_known && recorder.launcher.slot < recorder.launcher.slots)
            set_rank(recorder.launcher.slot, recorder.launcher.slots);
    }
    recorder_unlock();
}

/* A launcher that announced fewer slots than MPI has ranks has only started an unknown one. */
static bool is_left_apart(uint32_t world_size)
{
    return recorder.launcher.slots != 0 && recorder.launcher.slots < world_size;
}

/* The starter helps `tprof finish` to tell this launch's results from those of another. */
static void prepare_for_joining(uint32_t rank)
{
    tprof_property(PROPERTY_STARTER, "%s", ancestors_starter().token);
    if (rank == 0)
        message("this launcher is unknown, so each rank writes a result of its own; join them with "
                "`tprof finish DIR...`, or give all ranks the same --run-key");
}

void tprof_rank_set(uint32_t rank, uint32_t world_size)
{
    recorder_lock();
    if (recorder.phase == PHASE_RECORDING || recorder.phase == PHASE_STOPPED) {
        if (recorder.launcher.awaits_rank) {
            launcher_set_rank(&recorder.launcher, rank, world_size);
            enter_job();
        }
        set_rank(rank, world_size);
        detail_set_ranks(world_size);
        locations_measure();
        if (is_left_apart(world_size))
            prepare_for_joining(rank);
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
