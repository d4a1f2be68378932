#include "libtrace/record/process_files.h"

#include "common/base/sys.h"
#include "common/format/core.h"
#include "common/format/io.h"
#include "common/format/layout.h"
#include "libtrace/record/definitions.h"
#include "libtrace/record/detail.h"
#include "libtrace/record/file_ids.h"
#include "libtrace/record/flush.h"
#include "libtrace/record/hook_cost.h"
#include "libtrace/record/lock.h"
#include "libtrace/record/messages.h"
#include "libtrace/record/module_search.h"
#include "libtrace/record/modules.h"
#include "libtrace/record/observers.h"
#include "libtrace/record/own_stack.h"
#include "libtrace/record/process.h"
#include "libtrace/record/rank.h"
#include "libtrace/record/result.h"
#include "libtrace/record/result_name.h"
#include "libtrace/record/result_paths.h"
#include "libtrace/record/setup/setup.h"
#include "libtrace/record/space.h"
#include "libtrace/record/storage.h"
#include "libtrace/record/thread.h"
#include "libtrace/record/watcher.h"

#include <stdio.h>

#define MAX_COMMAND 4096

/* The process that the user has started, unless that is an ancestor with another program. */
static uint32_t first_pid;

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

static void begin_recording(void)
{
    STORE(recorder.phase, PHASE_RECORDING);
    if (definitions_open()) {
        detail_start();
        file_ids_start();
        define_command();
        define_collectors();
        setup_store_machine();
        if (tprof_collects(TPROF_COLLECT_IO) && module_search_program_is_go())
            tprof_note(IO_UNRECORDED "in Go code, which bypasses the C library, was not recorded.");
    }
    watcher_add_process();
    modules_tell_watcher();
    threads_open_main(recorder.header->first.ticks);
    recorder.header->hook_ticks = hook_cost_measure();
    flush_first_definitions();
}

/* `is_first` says that no traced process started this one. */
static void open_files(bool is_first)
{
    bool is_root = false;
    int error = space_allows_a_buffer()
                    ? result_enter(is_first || recorder.header->is_kept, &is_root)
                    : -EFBIG;

    recorder.header->is_root = is_root;
    error = error == 0 ? storage_open() : error;
    if (error == 0) {
        begin_recording();
        return;
    }
    if (is_first ? rank_is_first_selected() : recorder.header->is_kept)
        message("cannot write a result in %s (%s); the program runs untraced", result_name_wanted(),
                error_text(error));
    if (is_root)
        result_abandon();
    STORE(recorder.phase, PHASE_OFF);
}

static void open_files_once(void *unused)
{
    (void)unused;
    if (recorder.phase == PHASE_NO_FILES) {
        bool is_first = !result_is_inherited();

        open_files(is_first);
        if (is_first)
            result_export();
    }
}

void process_open_files(void)
{
    process_start();
    if (LOAD(recorder.phase) == PHASE_NO_FILES)
        call_locked(open_files_once, NULL);
}

void process_open_files_if_first(void)
{
    if (result_is_inherited() && !result_has_predecessor())
        return;
    process_open_files();
    if (recorder_has_files())
        first_pid = recorder.header->identity.pid;
}

void process_keep(enum spool_keeping why)
{
    STORE(recorder.header->is_kept, why);
    process_open_files();
    if (recorder.phase != PHASE_OFF) {
        sys_create(result_path(SPOOL_KEPT));
        result_unmark_fork();
        storage_copy_header();
    }
}

static void keep_as_program(void *unused)
{
    (void)unused;
    process_keep(SPOOL_KEPT_AS_PROGRAM);
}

void tprof_keep_process(void)
{
    process_ensure_started();
    if (LOAD(recorder.phase) != PHASE_UNSTARTED && LOAD(recorder.phase) != PHASE_OFF &&
        LOAD(LOAD(recorder.header)->is_kept) != SPOOL_KEPT_AS_PROGRAM) {
        call_locked(keep_as_program, NULL);
        observers_notify(OBSERVE_KEPT);
    }
}

bool tprof_is_program(void)
{
    process_ensure_started();
    return first_pid == LOAD(recorder.header)->identity.pid ||
           LOAD(LOAD(recorder.header)->is_kept) != SPOOL_NOT_KEPT;
}

bool tprof_run_has_program(void)
{
    process_ensure_started();
    recorder_lock();

    bool has_program = sys_exists(result_path(SPOOL_KEPT));

    recorder_unlock();
    return has_program;
}
