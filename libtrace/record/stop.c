#include "libtrace/record/stop.h"

#include "common/base/sys.h"
#include "common/format/layout.h"
#include "libtrace/record/messages.h"
#include "libtrace/record/own_stack.h"
#include "libtrace/record/recorder.h"
#include "libtrace/record/result_paths.h"
#include "libtrace/record/storage.h"

struct cause {
    enum spool_stop why;
    int error;
};

static void warn_of_stop(enum spool_stop why, int error)
{
    /* A helper process may have outlived its run, and its loss is of no interest to the user. */
    if (!recorder.header->is_kept && !recorder.header->is_root)
        return;
    if (sys_create(result_path(SPOOL_WARNED)) == -EEXIST)
        return;
    if (why == SPOOL_STOP_MAX_SIZE)
        message("recording stops: the trace has reached --max-size; the program goes on");
    else if (why == SPOOL_STOP_RESERVE)
        message("recording stops: the disk of %s is nearly full; the program goes on",
                recorder.result);
    else
        message("recording stops: cannot write to %s (%s); the program goes on", recorder.result,
                error_text(error));
}

static void stop(void *argument)
{
    const struct cause *cause = argument;

    if (recorder.phase != PHASE_RECORDING)
        return;
    recorder.header->stop_time = recorder_now();
    recorder.header->stop_errno = (uint32_t)-cause->error;
    recorder.header->stop = cause->why;
    STORE(recorder.phase, PHASE_STOPPED);
    recorder_new_epoch();
    storage_copy_header();
    warn_of_stop(cause->why, cause->error);
}

void stop_recording(enum spool_stop why, int error)
{
    call_locked(stop, &(struct cause){why, error});
}
