#include "libtrace/record/shutdown.h"

#include "common/base/sys.h"
#include "common/format/layout.h"
#include "common/format/usage.h"
#include "libtrace/record/converter.h"
#include "libtrace/record/definitions.h"
#include "libtrace/record/lock.h"
#include "libtrace/record/metrics.h"
#include "libtrace/record/observers.h"
#include "libtrace/record/own_stack.h"
#include "libtrace/record/process_files.h"
#include "libtrace/record/renewed.h"
#include "libtrace/record/result.h"
#include "libtrace/record/result_claim.h"
#include "libtrace/record/result_paths.h"
#include "libtrace/record/side_task.h"
#include "libtrace/record/signal_mask.h"
#include "libtrace/record/storage.h"
#include "libtrace/record/suspend_threads.h"
#include "libtrace/record/thread.h"
#include "libtrace/record/watcher.h"
#include "libtrace/record/worker.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int quick_status;
static bool is_registered_late;

static int read_peak_memory(void *unused)
{
    static char status[4096];

    (void)unused;
    if (sys_read_text("/proc/thread-self/status", status, sizeof status) == 0)
        return -EMFILE;
    recorder.header->peak_rss_bytes = usage_bytes(status, USAGE_PEAK_RSS);
    recorder.header->peak_virtual_bytes = usage_bytes(status, USAGE_PEAK_VIRTUAL);
    return 0;
}

/* Needs the lock. */
static void write_final_header(enum spool_state state)
{
    struct spool_process *header = recorder.header;

    with_descriptor(read_peak_memory, NULL);
    header->cpu_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    locations_measure();
    header->last = clock_anchor(recorder.is_monotonic);
    header->end_time = header->last.ticks;
    STORE(header->state, state);
    storage_copy_header();
}

/* A script may run thousands of helpers, whose files stay until the end of the run. So a helper
 * frees the disk space that its buffers have not used. */
static void trim_helper(void)
{
    if (!recorder.header->is_kept) {
        definitions_trim();
        thread_trim();
    }
}

static void store_setup_cost(void)
{
    struct spool_anchor now = clock_anchor(recorder.is_monotonic);
    double rate = clock_rate(&recorder.header->first, &now);

    if (rate > 0)
        tprof_property(PROPERTY_SETUP_COST_NS, "%" PRIu64,
                       (uint64_t)(1e9 * (double)recorder_locked_ticks() / rate));
}

/* Needs the lock. Returns whether the converter has work to do for this process. */
static bool close_files(enum spool_state state, int status)
{
    bool has_files = recorder_has_files();

    if (has_files)
        worker_end();

    bool is_kept = recorder.header->is_kept;
    bool is_in_result = recorder.process_folder[0] != '\0' && recorder.result[0] != '\0';
    bool must_convert = is_in_result && ((has_files && is_kept) || claim_holds_token());

    if (!has_files)
        return must_convert;
    recorder.header->exit_status = status & 0xff;
    store_setup_cost();
    write_final_header(state);
    watcher_note_end();
    /* The archive leaves helpers out as soon as the run has one kept process. */
    if (!is_kept && sys_exists(result_path(SPOOL_KEPT))) {
        renewed_discard();
        storage_discard();
        return must_convert;
    }
    trim_helper();
    return must_convert || storage_is_node_local();
}

/* True only once in each process. The child of a fork inherits `ended_pid`, but has another pid. */
static bool is_first_shutdown(void)
{
    static uint32_t ended_pid;
    uint32_t pid = LOAD(recorder.header)->identity.pid;

    return __atomic_exchange_n(&ended_pid, pid, __ATOMIC_ACQ_REL) != pid;
}

/* A process that has only computed has no events, but may be the program behind a script. */
static void open_files_if_computed(void *unused)
{
    (void)unused;
    if (recorder.phase == PHASE_NO_FILES && result_is_inherited() &&
        clock_ns(CLOCK_PROCESS_CPUTIME_ID) > SPOOL_SHELL_CPU_NS &&
        !sys_exists(result_path(SPOOL_KEPT)))
        process_open_files();
}

struct ending {
    int status;
    bool must_convert;
};

static void end_recording(void *argument)
{
    struct ending *ending = argument;
    /* An exit from within MPI is an abort, which must not wait for a conversion. Open MPI's own
     * thread also exits so when it has lost its launcher. */
    bool is_abort = tprof_mpi_context != TPROF_OUTSIDE_MPI;

    ending->must_convert =
        close_files(is_abort ? SPOOL_DIED : SPOOL_EXITED, ending->status) && !is_abort;
    result_unmark_fork();
    STORE(recorder.phase, PHASE_OFF);
    recorder_new_epoch();
}

void shutdown_process(int status)
{
    struct ending ending = {.status = status};

    if (tprof_in_vfork_child() || LOAD(recorder.phase) == PHASE_UNSTARTED || !is_first_shutdown())
        return;

    bool had_files = recorder_has_files();
    uint64_t mask = signals_block();

    /* The program has finished, so a timer that it left running must not change its status. Only
     * job control goes on working. */
    signals_restore(~(SIGNAL_BIT(SIGTSTP) | SIGNAL_BIT(SIGTTIN) | SIGNAL_BIT(SIGTTOU)));
    /* The caller may be a signal handler that has interrupted the recorder. */
    guard_abandon();
    observers_notify(OBSERVE_PROCESS_END);
    call_locked(open_files_if_computed, NULL);
    if (recorder.process_folder[0] != '\0')
        suspend_other_threads();
    if (this_thread.location != NULL && tprof_thread() != NULL)
        metrics_record_counters(this_thread.location, recorder_now());
    call_locked(end_recording, &ending);
    if (ending.must_convert)
        converter_run();
    resume_threads_soon();
    /* at_exit has left such a process's streams to exit, which may block or raise SIGPIPE. */
    if (!had_files)
        signals_restore(mask);
}

static void end_program(void *unused)
{
    (void)unused;
    if (recorder_has_files()) {
        write_final_header(SPOOL_REPLACED);
        trim_helper();
    }
    result_unmark_fork();
}

bool shutdown_before_exec(void)
{
    if (tprof_in_vfork_child())
        return false;
    observers_notify(OBSERVE_BEFORE_EXEC);
    call_locked(end_program, NULL);
    return true;
}

void shutdown_exec_failed(void)
{
    recorder_lock();
    if (recorder_has_files()) {
        STORE(recorder.header->state, SPOOL_RUNNING);
        storage_copy_header();
    }
    recorder_unlock();
    observers_notify(OBSERVE_EXEC_FAILED);
}

/* exit would flush the stdio streams right after this handler. Doing it now gets the program's
 * output out even if the launcher kills this rank while its spool is converted. */
static void at_exit(int status, void *unused)
{
    (void)unused;
    if (recorder_has_files() && !tprof_in_vfork_child())
        fcloseall();
    shutdown_process(status);
}

void shutdown_note_quick_exit(int status)
{
    quick_status = status;
}

static void on_quick_exit(void)
{
    shutdown_process(quick_status);
}

/* A handler that is registered while the destructors run is called after the last of them. */
__attribute__((destructor)) static void register_late(void)
{
    if (is_registered_late)
        on_exit(at_exit, NULL);
}

void shutdown_register(bool is_late)
{
    is_registered_late = is_late;
    if (!is_late)
        on_exit(at_exit, NULL);
    at_quick_exit(on_quick_exit);
}
