#include "io/early_calls.h"

#include "common/base/sys.h"
#include "io/descriptors.h"
#include "io/metadata_call.h"
#include "io/paths.h"
#include "io/site.h"

#include <sys/resource.h>

#define MAX_CALLS 100
/* The calls are recorded once they have taken this long together. */
#define MAX_MILLISECONDS 100

/* Only the main thread uses these. */
static struct early_call {
    struct io_call call;
    uint64_t end;
    const char *path; /* absolute; it lies in `texts` */
    int error;
} calls[MAX_CALLS];
static char texts[16384];
static size_t call_count, text_size;
static uint64_t ticks;

static void forget(void)
{
    call_count = text_size = ticks = 0;
}

static void record_all(void)
{
    const struct tprof_thread *thread = tprof_thread();

    if (thread == NULL || tprof_thread_number(thread) != 0)
        return;
    for (const struct early_call *early = calls; early < calls + call_count; early++)
        if (!is_kernel_path(early->path))
            metadata_record(&early->call, state_of_path(tprof_path_id(IO_NO_PATH, early->path)),
                            early->error, early->end);
    forget();
}

/* This grows with every child that the process has waited for. */
static long faults_of_children(void)
{
    struct rusage usage = {0};

    SYS(getrusage, RUSAGE_CHILDREN, &usage);
    return usage.ru_minflt;
}

/* Children of the recorder, and those from before an exec, are not the program's. */
static long faults_at_start;

__attribute__((constructor)) static void note_earlier_children(void)
{
    faults_at_start = faults_of_children();
}

/* A process that has a spool without events is the first of its run. If it has started no other,
 * these calls are all that the run did. */
static void end_process(void)
{
    if (call_count == 0 || !tprof_has_files())
        return;
    if (tprof_has_events() || faults_of_children() == faults_at_start)
        record_all();
    else
        tprof_note(IO_UNRECORDED
                   "of processes that made only a few metadata calls was not recorded.");
}

static void observe_once(void)
{
    static const struct tprof_observer observer = {
        .thread_begin = record_all, .forked = forget, .process_end = end_process};
    static bool is_observing;

    if (!is_observing)
        tprof_observe(&observer);
    is_observing = true;
}

/* Asking for the clock's rate may have to wait for it, so that is left out while the ticks are too
 * few even for a slow clock. */
static bool were_quick(void)
{
    return ticks < UINT64_C(1) << 21 || ticks < tprof_ticks_per_second() / 1000 * MAX_MILLISECONDS;
}

/* Returns the absolute form of `path` in `texts`, or NULL if it does not fit. */
static const char *store_path(const char *path)
{
    size_t start = text_size, at = start;

    if (*path != '/') {
        long size = SYS(getcwd, &texts[at], sizeof texts - at);

        if (size <= 0)
            return NULL;
        at += (size_t)size;
        texts[at - 1] = '/';
    }
    while (at < sizeof texts && *path != '\0')
        texts[at++] = *path++;
    if (at == sizeof texts)
        return NULL;
    texts[at] = '\0';
    text_size = at + 1;
    return &texts[start];
}

bool early_call_hold_back(const struct io_call *call, const char *path, int error, uint64_t end)
{
    const char *stored = NULL;

    if (tprof_has_events() || SYS(gettid, 0) != SYS(getpid, 0))
        return false;
    observe_once();
    /* This keeps a signal handler's calls out of the list. */
    if (!tprof_hold())
        return false;
    ticks += end - call->start;
    if (call_count < MAX_CALLS && were_quick())
        stored = store_path(path);
    if (stored != NULL)
        calls[call_count++] = (struct early_call){
            {call->function, site_in_program(call->site), call->start}, end, stored, error};
    tprof_release();
    return stored != NULL;
}
