#include "libtrace/record/process.h"

#include "common/base/ranks.h"
#include "common/base/sys.h"
#include "common/format/layout.h"
#include "libtrace/record/definitions.h"
#include "libtrace/record/emit.h"
#include "libtrace/record/filter.h"
#include "libtrace/record/hooks.h"
#include "libtrace/record/messages.h"
#include "libtrace/record/observers.h"
#include "libtrace/record/result.h"
#include "libtrace/record/result_name.h"
#include "libtrace/record/storage.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#define ROOT_NAME ".application"
#define MAX_COMMAND 4096
#define NS_PER_SECOND 1000000000
/* The shortest stretch over which the clock's rate is worked out. */
#define MIN_CALIBRATION_NS 200000

TPROF_THREAD_LOCAL enum tprof_mpi_context tprof_mpi_context;
TPROF_THREAD_LOCAL const struct tprof_mpi_file *tprof_mpi_file;

static struct spool_process unmapped_header;

static bool is_selected(uint32_t rank)
{
    return recorder.settings.ranks == NULL || ranks_contain(recorder.settings.ranks, rank);
}

/* What is wrong with the whole run is said by its first recorded rank alone. */
static bool speaks_for_run(void)
{
    for (uint32_t slot = 0; slot < recorder.launcher.slot; slot++)
        if (is_selected(slot))
            return false;
    return true;
}

static void complain(const struct setting *setting, const char *value, const char *why)
{
    if (settings_variable(TPROF_RUN_VARIABLE) == NULL && recorder.launcher.slot == 0)
        message("%s=%s is ignored: %s", setting->variable, value, why);
}

/* A program may overwrite its environment, as those do that set their title. */
static void preserve(const char **text)
{
    char *copy = *text != NULL ? tprof_alloc(strlen(*text) + 1) : NULL;

    if (copy != NULL)
        *text = memcpy(copy, *text, strlen(*text) + 1);
}

static void reset_header(const uint32_t *ids)
{
    struct spool_process header = {
        .version = SPOOL_VERSION,
        .rank = SPOOL_NO_RANK,
        .slot = recorder.launcher.slot,
        .slots = recorder.launcher.slots,
        .is_monotonic = recorder.is_monotonic,
        .first = clock_anchor(recorder.is_monotonic),
        .began_paused = recorder.is_paused,
        .was_paused = recorder.is_paused,
    };

    memcpy(header.ids, ids, sizeof header.ids);
    header.last = header.first;
    header.paused_since = recorder.is_paused ? header.first.ticks : 0;
    identity_of_self(&header.identity);
    identity_token(&header.identity, recorder.token);
    storage_forget();
    unmapped_header = header;
    STORE(recorder.header, &unmapped_header);
}

static bool selects_any_rank(void)
{
    for (uint32_t slot = 0; slot < recorder.launcher.slots; slot++)
        if (is_selected(slot))
            return true;
    return recorder.launcher.slots == 0;
}

static bool will_record(void)
{
    /* The environment of a set-uid program must not choose where it writes. */
    if (getauxval(AT_SECURE)) {
        message("%s is set-uid, so it is not traced; run a copy without that bit",
                program_invocation_short_name);
        return false;
    }
    if (!result_locate())
        return false;
    if (!recorder.launcher.is_known || is_selected(recorder.launcher.slot))
        return true;
    if (recorder.launcher.slot == 0 && !result_is_inherited() && !selects_any_rank())
        message("nothing is recorded: the run has %" PRIu32 " ranks, and none is among %s",
                recorder.launcher.slots, recorder.settings.ranks);
    return false;
}

static void start(void)
{
    messages_start();
    launcher_read(&recorder.launcher);
    settings_read(&recorder.settings, complain);
    preserve(&recorder.settings.ranks);
    preserve(&recorder.settings.filter);
    preserve(&recorder.settings.counters);
    preserve(&recorder.settings.buffer_dir);
    recorder.is_monotonic = recorder.settings.monotonic || !clock_counter_is_usable();
    recorder.is_paused = recorder.settings.paused;
    reset_header(recorder.header->ids);
    threads_start();
    if (getauxval(AT_PAGESZ) == sizeof epoch)
        SYS(madvise, &epoch, sizeof epoch, MADV_WIPEONFORK);
    recorder_new_epoch();
    STORE(recorder.phase, will_record() ? PHASE_DETACHED : PHASE_OFF);
}

void process_start(void)
{
    if (LIKELY(LOAD(recorder.phase) != PHASE_UNSTARTED))
        return;
    recorder_lock();
    if (recorder.header == NULL) {
        struct spool_region root = {.id = SPOOL_ROOT_REGION,
                                    .paradigm = TPROF_PARADIGM_TRACER,
                                    .role = TPROF_ROLE_ARTIFICIAL};

        unmapped_header.ids[TPROF_ID_REGION] = SPOOL_ROOT_REGION + 1;
        STORE(recorder.header, &unmapped_header);
        define_lasting(SPOOL_REGION, &root, sizeof root, ROOT_NAME, sizeof ROOT_NAME);
    }
    if (recorder.phase == PHASE_UNSTARTED && environ != NULL)
        start();
    recorder_unlock();
}

/* The child is a process of its own, which gets its files with its first event. */
static void restart_in_child(void)
{
    static bool is_of_kept_family;

    recorder_reset_lock_after_fork();
    filter_reset_after_fork();
    recorder_lock();
    threads_forget();
    definitions_forget();
    is_of_kept_family |= recorder.header->is_kept;
    reset_header(recorder.header->ids);
    recorder.process[0] = '\0';
    if (recorder.phase != PHASE_OFF) {
        recorder.phase = PHASE_DETACHED;
        if (is_of_kept_family)
            result_announce_fork();
    }
    recorder_new_epoch();
    recorder_unlock();
    observers_tell(OBSERVE_FORKED);
}

void process_recover(void)
{
    if (LOAD(recorder.phase) == PHASE_UNSTARTED)
        process_start();
    else if (recorder.header->identity.pid != (uint32_t)SYS(getpid, 0))
        restart_in_child();
}

bool tprof_in_vfork_child(void)
{
    process_check();
    return LOAD(recorder.phase) != PHASE_UNSTARTED &&
           LOAD(recorder.header)->identity.pid != (uint32_t)SYS(getpid, 0);
}

static void define_command(void)
{
    static char words[MAX_COMMAND + 1];
    size_t size = sys_read_text("/proc/self/cmdline", words, sizeof words);

    define(SPOOL_COMMAND, words, size + (size == 0 || words[size - 1] != '\0'), NULL, 0);
}

static void define_collectors(void)
{
    char names[256] = "";

    for (size_t i = 0, used = 0; i < TPROF_COLLECTORS; i++)
        if (recorder.settings.collect >> i & 1)
            used += (size_t)snprintf(names + used, sizeof names - used, used > 0 ? ",%s" : "%s",
                                     collector_table[i].name);
    tprof_property(PROPERTY_COLLECTORS, "%s", names);
}

static void open_streams(void)
{
    struct spool_process *header = recorder.header;

    STORE(recorder.phase, PHASE_RECORDING);
    if (definitions_open()) {
        define_command();
        define_collectors();
    }
    threads_open_main(header->first.ticks);
    header->hook_ticks = hooks_measure();
    header->last = clock_anchor(recorder.is_monotonic);
    if (storage_is_split()) {
        definitions_flush();
        storage_share_header();
    }
}

void process_attach(void)
{
    recorder_lock();
    process_start();
    if (recorder.phase == PHASE_DETACHED) {
        bool is_root = false, is_first = !result_is_inherited();
        int error = result_enter(is_first || recorder.header->is_kept, &is_root);

        recorder.header->is_root = is_root;
        error = error == 0 ? storage_open() : error;
        if (error == 0) {
            open_streams();
        } else {
            if (is_first ? speaks_for_run() : recorder.header->is_kept)
                message("cannot write a result in %s (%s); the program runs untraced",
                        name_wanted(), error_text(error));
            if (is_root)
                result_withdraw();
            STORE(recorder.phase, PHASE_OFF);
        }
        if (is_first)
            result_hand_down();
    }
    recorder_unlock();
}

void tprof_keep_process(void)
{
    process_check();
    if (LOAD(recorder.phase) == PHASE_UNSTARTED || LOAD(LOAD(recorder.header)->is_kept) ||
        LOAD(recorder.phase) == PHASE_OFF)
        return;
    recorder_lock();
    STORE(recorder.header->is_kept, true);
    process_attach();
    if (recorder.phase != PHASE_OFF) {
        sys_create(result_path(SPOOL_KEPT));
        result_forget_fork();
        storage_share_header();
    }
    recorder_unlock();
}

static void set_rank(uint32_t rank, uint32_t world_size)
{
    recorder.header->rank = rank;
    recorder.header->world_size = recorder.header->slots = world_size;
    recorder.header->world_check = ~(uint64_t)world_size;
    storage_share_header();
}

void tprof_rank_expect(void)
{
    static bool is_expected;

    tprof_keep_process();
    recorder_lock();
    if (recorder.phase != PHASE_OFF && !is_expected) {
        int error = result_enter_job();

        is_expected = true;
        if (error != 0)
            storage_stop(SPOOL_STOP_ERROR, error);
        /* A rank that dies or hangs in MPI_Init still has its number. */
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
        threads_measure();
        if (!recorder.launcher.is_known && world_size > 1 && rank == 0)
            tprof_warn("this launcher is unknown, so each rank writes a result of its own; start "
                       "the job with mpirun or srun");
        if (!is_selected(rank)) {
            storage_discard();
            STORE(recorder.phase, PHASE_OFF);
            recorder_new_epoch();
        }
    }
    recorder_unlock();
}

const struct tprof_settings *tprof_settings(void)
{
    process_check();
    return &recorder.settings;
}

bool tprof_collects(enum tprof_collector collector)
{
    return (tprof_settings()->collect >> collector & 1) && LOAD(recorder.phase) != PHASE_OFF;
}

uint64_t tprof_ticks_per_second(void)
{
    struct spool_anchor now;

    process_check();
    if (recorder.is_monotonic || LOAD(recorder.phase) == PHASE_UNSTARTED)
        return NS_PER_SECOND;

    const struct spool_anchor *first = &LOAD(recorder.header)->first;

    do
        now = clock_anchor(false);
    while (now.monotonic_ns - first->monotonic_ns < MIN_CALIBRATION_NS &&
           now.ticks - first->ticks < UINT64_C(100) * MIN_CALIBRATION_NS);

    if (now.ticks <= first->ticks || now.monotonic_ns <= first->monotonic_ns)
        return NS_PER_SECOND;
    return (uint64_t)((unsigned __int128)(now.ticks - first->ticks) * NS_PER_SECOND /
                      (now.monotonic_ns - first->monotonic_ns));
}
