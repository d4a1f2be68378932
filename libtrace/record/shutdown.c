#include "libtrace/record/shutdown.h"

#include "common/base/sys.h"
#include "common/format/layout.h"
#include "libtrace/record/definitions.h"
#include "libtrace/record/filter.h"
#include "libtrace/record/messages.h"
#include "libtrace/record/metrics.h"
#include "libtrace/record/observers.h"
#include "libtrace/record/process.h"
#include "libtrace/record/result.h"
#include "libtrace/record/storage.h"
#include "libtrace/record/suspend_threads.h"
#include "libtrace/record/thread.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>

static char converter[PATH_MAX];
/* The converter gets none of the program's environment but this, which may lead to libotf2. */
static char library_path[PATH_MAX];
static int quick_status;

bool tprof_private_path(char *path, size_t size, const char *name)
{
    Dl_info library;

    if (dladdr(converter, &library) == 0 || library.dli_fname == NULL)
        return false;

    int folder = (int)(basename(library.dli_fname) - library.dli_fname);

    return (size_t)snprintf(path, size, "%.*s%s", folder, library.dli_fname, name) < size;
}

static uint64_t status_bytes(const char *status, const char *label)
{
    const char *line = strstr(status, label);

    return line != NULL ? 1024 * strtoull(line + strlen(label), NULL, 10) : 0;
}

static bool has_files(void)
{
    enum phase phase = LOAD(recorder.phase);

    return phase == PHASE_RECORDING || phase == PHASE_STOPPED;
}

/* Needs the lock. */
static void write_last_header(enum spool_state state)
{
    static char status[4096];
    struct spool_process *header = recorder.header;

    sys_read_text("/proc/thread-self/status", status, sizeof status);
    header->peak_rss_bytes = status_bytes(status, "VmHWM:");
    header->peak_virtual_bytes = status_bytes(status, "VmPeak:");
    header->cpu_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    threads_measure();
    header->last = clock_anchor(recorder.is_monotonic);
    header->end_time = header->last.ticks;
    STORE(header->state, state);
    storage_share_header();
}

/* A script may run thousands of helpers, whose spools wait for the end of the run. */
static void trim_helper(void)
{
    if (!recorder.header->is_kept) {
        definitions_trim();
        threads_trim();
    }
}

/* Nothing of the program is left to run, so no timer of its own may end it with another status. */
static void silence_signals(void)
{
    static const int timers[] = {SIGALRM, SIGVTALRM, SIGPROF};

    for (size_t i = 0; i < sizeof timers / sizeof *timers; i++)
        signal(timers[i], SIG_IGN);
}

/* A process of its own keeps libotf2 and libdw, their memory and their faults out of the program,
 * and works also where the program's heap is in no state to be used. */
static void convert(void)
{
    char *voice = !messages_are_possible() ? "silent" : recorder.settings.quiet ? "quiet" : "loud";
    char *arguments[] = {converter, recorder.result, recorder.process, voice, NULL};
    char *environment[] = {library_path[0] != '\0' ? library_path : NULL, NULL};
    int status = 0;
    pid_t child;

    silence_signals();

    int error = posix_spawn(&child, converter, NULL, NULL, arguments, environment);

    if (error != 0)
        message("cannot start %s (%s); `tprof finish %s` completes the result", converter,
                error_text(-error), recorder.result);
    while (error == 0 && SYS(wait4, child, &status, 0, NULL) == -EINTR)
        continue;
    if (WIFSIGNALED(status) && WTERMSIG(status) != SIGTERM && WTERMSIG(status) != SIGINT)
        message("converting ended with signal %d; `tprof finish %s` tries again", WTERMSIG(status),
                recorder.result);
}

void life_end(int status)
{
    static uint32_t ended_pid;

    if (tprof_in_vfork_child() || LOAD(recorder.phase) == PHASE_UNSTARTED)
        return;

    uint32_t pid = LOAD(recorder.header)->identity.pid;

    if (__atomic_exchange_n(&ended_pid, pid, __ATOMIC_ACQ_REL) == pid)
        return;
    /* A signal handler may end the process from within the recorder. */
    if (self.guard != 0 && self.own != NULL)
        self.own->stream.header->time = 0;
    self.guard = 0;
    observers_tell(OBSERVE_PROCESS_END);
    if (recorder.process[0] != '\0')
        park_other_threads();
    if (self.own != NULL && tprof_thread() != NULL)
        metrics_record_counters(self.own, recorder_now());
    recorder_lock();

    /* An exit from within MPI is an abort, which must not wait for a conversion. */
    bool is_abort = tprof_mpi_context != TPROF_OUTSIDE_MPI, had_files = has_files();
    bool must_convert = recorder.process[0] != '\0' && recorder.result[0] != '\0' &&
                        ((had_files && recorder.header->is_kept) || result_holds_token());

    if (had_files) {
        recorder.header->exit_status = status & 0xff;
        write_last_header(is_abort ? SPOOL_DIED : SPOOL_EXITED);
        if (!recorder.header->is_kept && sys_exists(result_path(SPOOL_KEPT))) {
            storage_discard();
        } else {
            trim_helper();
            must_convert |= storage_is_split();
        }
    }
    result_forget_fork();
    STORE(recorder.phase, PHASE_OFF);
    recorder_new_epoch();
    recorder_unlock();
    if (must_convert && !is_abort)
        convert();
    park_release_soon();
}

bool life_before_exec(void)
{
    if (tprof_in_vfork_child())
        return false;
    observers_tell(OBSERVE_BEFORE_EXEC);
    recorder_lock();
    if (has_files()) {
        write_last_header(SPOOL_REPLACED);
        trim_helper();
    }
    result_forget_fork();
    recorder_unlock();
    return true;
}

void life_exec_failed(void)
{
    recorder_lock();
    if (has_files()) {
        STORE(recorder.header->state, SPOOL_RUNNING);
        storage_share_header();
    }
    recorder_unlock();
    observers_tell(OBSERVE_EXEC_FAILED);
}

/* exit would flush the streams right after this. Doing it now gets the program's output out even
 * if the launcher kills this rank while its spool is converted. */
static void at_exit(int status, void *unused)
{
    (void)unused;
    if (has_files() && !tprof_in_vfork_child())
        fcloseall();
    life_end(status);
}

void life_quick_exit(int status)
{
    quick_status = status;
}

static void at_quick(void)
{
    life_end(quick_status);
}

/* A program built with tracecc has only the default adapters linked in. */
static void load_adapter(const char *what, const char *library, bool needs_preload)
{
    static char path[PATH_MAX];

    if (!tprof_private_path(path, sizeof path, library))
        return;
    if (!sys_exists(path))
        tprof_warn("%s cannot be recorded: this tprof was built without it", what);
    else if (needs_preload && dlopen(path, RTLD_LAZY | RTLD_NOLOAD) == NULL)
        tprof_warn("%s can be recorded only under tracerun", what);
    else if (!needs_preload && dlopen(path, RTLD_NOW | RTLD_LOCAL) == NULL)
        tprof_warn("%s cannot be recorded: %s", what, dlerror());
}

/* A library that is loaded late finds the C library's empty hooks first. */
static void check_hooks(void)
{
    Dl_info ours, found;

    if (dladdr(converter, &ours) != 0 &&
        dladdr(dlsym(RTLD_DEFAULT, "__cyg_profile_func_enter"), &found) != 0 &&
        found.dli_fbase != ours.dli_fbase)
        tprof_warn("functions are not recorded, because the hooks of %s come first; link the "
                   "program with tracecc, or start it under tracerun",
                   found.dli_fname);
}

static void load_adapters(void)
{
    for (int i = TPROF_FIRST_OPTIONAL_COLLECTOR; i < TPROF_COLLECTORS; i++)
        if (tprof_collects(i))
            load_adapter(collector_table[i].name, collector_table[i].library,
                         collector_table[i].needs_preload);
    if (recorder.settings.counters != NULL)
        load_adapter("counters", TPROF_COUNTERS_LIBRARY, false);
}

/* A library's constructor runs before the C library registers the handler that calls all
 * destructors, so the handler registered here runs after them. */
__attribute__((constructor)) static void begin(void)
{
    const char *inherited_path = settings_variable("LD_LIBRARY_PATH");
    int saved = errno;

    process_start();
    if (LOAD(recorder.phase) != PHASE_OFF) {
        bool is_held = tprof_hold();

        tprof_private_path(converter, sizeof converter, "tprof-convert");
        if (inherited_path != NULL)
            snprintf(library_path, sizeof library_path, "LD_LIBRARY_PATH=%s", inherited_path);
        on_exit(at_exit, NULL);
        at_quick_exit(at_quick);
        pthread_atfork(NULL, NULL, process_recover);
        if (is_held)
            tprof_release();
    }
    recorder_lock();
    if (!result_is_inherited() || result_has_predecessor())
        process_attach();
    result_hand_down();
    recorder_unlock();
    if (LOAD(recorder.phase) != PHASE_OFF) {
        check_hooks();
        filter_load();
        load_adapters();
    }
    errno = saved;
}
