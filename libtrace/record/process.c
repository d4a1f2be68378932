#include "libtrace/record/process.h"

#include "common/base/sys.h"
#include "common/format/core.h"
#include "libtrace/record/allocator.h"
#include "libtrace/record/definitions.h"
#include "libtrace/record/filter.h"
#include "libtrace/record/lock.h"
#include "libtrace/record/messages.h"
#include "libtrace/record/observers.h"
#include "libtrace/record/rank.h"
#include "libtrace/record/renewed.h"
#include "libtrace/record/result.h"
#include "libtrace/record/storage.h"
#include "libtrace/record/thread.h"
#include "libtrace/record/worker.h"

#include <inttypes.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#define ROOT_NAME ".application"

/* The header while the process has no files. */
static struct spool_process unmapped_header;

static void warn_of_wrong_setting(const struct setting *setting, const char *value, const char *why)
{
    if (settings_variable(TPROF_RUN_VARIABLE) == NULL && recorder.launcher.slot == 0)
        message("%s=%s is ignored: %s", setting->variable, value, why);
}

/* A setting points into the environment, which a program overwrites if it sets its title. */
static void copy_setting(const char **text)
{
    char *copy = *text != NULL ? alloc_text_copy(*text) : NULL;

    if (copy != NULL)
        *text = copy;
}

/* Gives the process a fresh header. Ids go on counting, since their definitions are inherited. */
static void reset_header(void)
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

    memcpy(header.ids, recorder.header->ids, sizeof header.ids);
    header.last = header.first;
    header.paused_since = recorder.is_paused ? header.first.ticks : 0;
    identity_of_self(&header.identity);
    identity_token(&header.identity, recorder.token);
    storage_forget();
    unmapped_header = header;
    STORE(recorder.header, &unmapped_header);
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
    if (!recorder.launcher.is_known || rank_is_selected(recorder.launcher.slot))
        return true;
    if (recorder.launcher.slot == 0 && !result_is_inherited() && !rank_any_is_selected())
        message("nothing is recorded: the run has %" PRIu32 " ranks, and none is among %s",
                recorder.launcher.slots, recorder.settings.ranks);
    return false;
}

static void read_settings(void)
{
    settings_read(&recorder.settings, warn_of_wrong_setting);
    copy_setting(&recorder.settings.ranks);
    copy_setting(&recorder.settings.filter);
    copy_setting(&recorder.settings.counters);
    copy_setting(&recorder.settings.buffer_dir);
    recorder.is_monotonic = recorder.settings.monotonic || !clock_counter_is_usable();
    recorder.is_paused = recorder.settings.paused;
    recorder.is_under_valgrind = strstr(settings_variable("LD_PRELOAD") ?: "", "vgpreload") != NULL;
}

static void start(void)
{
    messages_start();
    SYS(prctl, PR_GET_NAME, recorder.program_name);
    launcher_read(&recorder.launcher);
    read_settings();
    reset_header();
    threads_start();
    if (getauxval(AT_PAGESZ) <= sizeof epoch)
        SYS(madvise, &epoch, sizeof epoch, MADV_WIPEONFORK);
    recorder_new_epoch();
    STORE(recorder.phase, will_record() ? PHASE_NO_FILES : PHASE_OFF);
}

/* This much needs no environment, and lets adapters define regions before the start. */
static void define_root_region(void)
{
    struct spool_region root = {
        .id = SPOOL_ROOT_REGION, .paradigm = TPROF_PARADIGM_TRACER, .role = TPROF_ROLE_ARTIFICIAL};

    unmapped_header.ids[TPROF_ID_REGION] = SPOOL_ROOT_REGION + 1;
    STORE(recorder.header, &unmapped_header);
    define_and_remember(SPOOL_REGION, &root, sizeof root, ROOT_NAME, sizeof ROOT_NAME);
}

void process_start(void)
{
    if (LIKELY(LOAD(recorder.phase) != PHASE_UNSTARTED))
        return;
    recorder_lock();
    if (recorder.header == NULL)
        define_root_region();
    if (recorder.phase == PHASE_UNSTARTED && environ != NULL)
        start();
    recorder_unlock();
}

/* The child is a process of its own, which gets its files with its first event. */
static void restart_in_child(void)
{
    static bool has_kept_ancestor;

    recorder_reset_lock_after_fork();
    filter_reset_after_fork();
    recorder_lock();
    threads_forget();
    definitions_forget();
    renewed_forget();
    has_kept_ancestor |= recorder.header->is_kept != SPOOL_NOT_KEPT;
    worker_start_after_fork(has_kept_ancestor);
    reset_header();
    recorder.process_folder[0] = '\0';
    if (recorder.phase != PHASE_OFF) {
        recorder.phase = PHASE_NO_FILES;
        if (has_kept_ancestor)
            result_mark_fork();
    }
    recorder_new_epoch();
    recorder_unlock();
    observers_notify(OBSERVE_FORKED);
}

void process_start_or_restart(void)
{
    if (LOAD(recorder.phase) == PHASE_UNSTARTED)
        process_start();
    else if (recorder.header->identity.pid != (uint32_t)SYS(getpid, 0))
        restart_in_child();
}

bool tprof_in_vfork_child(void)
{
    process_ensure_started();
    return LOAD(recorder.phase) != PHASE_UNSTARTED &&
           LOAD(recorder.header)->identity.pid != (uint32_t)SYS(getpid, 0);
}

const struct tprof_settings *tprof_settings(void)
{
    process_ensure_started();
    return &recorder.settings;
}

bool tprof_collects(enum tprof_collector collector)
{
    return (tprof_settings()->collect >> collector & 1) && LOAD(recorder.phase) != PHASE_OFF;
}

bool tprof_has_files(void)
{
    process_ensure_started();
    return recorder_has_files();
}

bool tprof_has_events(void)
{
    process_ensure_started();
    return LOAD(LOAD(recorder.header)->has_events);
}
