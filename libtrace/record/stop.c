#include "libtrace/record/stop.h"

#include "common/base/sys.h"
#include "common/format/layout.h"
#include "libtrace/record/messages.h"
#include "libtrace/record/own_stack.h"
#include "libtrace/record/recorder.h"
#include "libtrace/record/result_paths.h"
#include "libtrace/record/storage.h"

static void warn_of_stop(int error)
{
    /* A helper process may have outlived its run, and its loss is of no interest to the user. */
    if (!recorder.header->is_kept && !recorder.header->is_root)
        return;
    if (sys_create(result_path(SPOOL_WARNED)) != -EEXIST)
        message("recording stops: cannot write to %s (%s); the program goes on", recorder.result,
                error_text(error));
}

static void stop(void *argument)
{
    int error = *(const int *)argument;

    if (recorder.phase != PHASE_RECORDING)
        return;
    recorder.header->stop_time = recorder_now();
    recorder.header->stop_errno = (uint32_t)-error;
    recorder.header->stop = SPOOL_STOP_ERROR;
    STORE(recorder.phase, PHASE_STOPPED);
    recorder_new_epoch();
    storage_copy_header();
    warn_of_stop(error);
}

void stop_recording(int error)
{
    call_locked(stop, &error);
}
