/* One pass over the events: shares the locations out over threads, and merges them in order. */
#include "tools/tprof/reader/eztrace.h"
#include "tools/tprof/reader/progress.h"
#include "tools/tprof/reader/stream.h"
#include "tools/tprof/reader/totals.h"

#include <sched.h>

#define MAX_WORKERS 64
/* How many locations may be read ahead of the first one that is not yet merged. */
#define READ_AHEAD 256

struct pass {
    struct trace *trace;
    ARRAY(struct job) jobs;
    bool is_task_scan, needs_slices;
    OTF2_EvtReaderCallbacks *callbacks;
    struct progress progress;

    pthread_mutex_t lock;
    pthread_cond_t merged_more;
    uint32_t next, merged;
    struct stream *finished[READ_AHEAD];
};

static bool is_read(const struct trace *trace, uint32_t location)
{
    return trace->processes.items[trace->locations.items[location].process].recorded &&
           location % trace->reader->shares == trace->reader->share;
}

/* A location that the view selects is left to the process in whose share it is. */
static bool needs_check(const struct trace *trace, uint32_t location)
{
    const struct process *process =
        &trace->processes.items[trace->locations.items[location].process];

    if (trace->reader->has_checked_files || !process->recorded)
        return false;
    return process->selected ? is_read(trace, location) : trace->reader->share == 0;
}

static struct stream *new_stream(const struct pass *pass, uint32_t location)
{
    const struct reader *reader = pass->trace->reader;
    struct stream *stream = xcalloc(1, sizeof *stream);

    stream_start(stream, pass->trace, location);
    stream->is_task_scan = pass->is_task_scan;
    stream->is_true = reader->is_eztrace ? eztrace_is_true : NULL;
    stream->shift = reader->shifts != NULL ? reader->shifts[stream->all.at.location->process] : 0;
    return stream;
}

static void read_stream(struct pass *pass, struct stream *stream)
{
    stream->was_read =
        pass->is_task_scan || stream->all.listeners.count + stream->viewed.listeners.count > 0;
    if (stream->was_read && stream->all.at.is_summed)
        read_slices(stream, pass->needs_slices);
    else if (stream->was_read)
        read_location(stream, pass->callbacks, &pass->progress);
    stream_end(stream);
}

/* The events of a location with totals say nothing about its gaps. */
static void find_in_index(const struct trace *trace, const struct summed_location *summed,
                          struct location_scan *found)
{
    const struct totals_stream *entry = summed->entry;

    if (entry->last > 0) {
        found->first = summed_time(trace, &summed->process, entry->first);
        found->last = summed_time(trace, &summed->process, entry->last);
    }
    found->paused = entry->paused;
    found->recorded = entry->words;
}

static struct stream *read_one(struct pass *pass, uint32_t location)
{
    const struct summed_location *summed = summed_location(pass->trace, location);
    struct stream *stream = new_stream(pass, location), *events = stream;

    if (trace_reads_totals(pass->trace)) {
        events = stream->of_events = new_stream(pass, location);
        events->view = pass->trace->reader->events_in_view;
        stream->all.at.is_summed = summed != NULL;
        stream->view = summed != NULL ? NULL : stream->view;
    }
    if (is_read(pass->trace, location))
        EACH (job, pass->jobs)
            stream_listen(job->analysis->reads == READS_EVENTS ? events : stream, job);
    read_stream(pass, stream);
    if (events != stream) {
        read_stream(pass, events);
        if (stream->was_read)
            pass->trace->reader->totals->was_read = true;
        if (events->was_read) {
            stream_damaged(events, stream->found.damage);
            stream->found = events->found;
            stream->was_read = true;
        }
    }
    if (needs_check(pass->trace, location) && (summed != NULL || !stream->was_read))
        check_location(stream);
    if (summed != NULL &&
        (needs_check(pass->trace, location) || pass->trace->reader->totals->checks_pieces))
        check_slices(stream);
    stream->found.recorded = stream->found.events;
    return stream;
}

static void merge_listeners(const struct listener_group *group)
{
    EACH (listener, group->listeners)
        if (listener->analysis->merge != NULL)
            listener->analysis->merge(listener->job->result, listener->local, &group->at);
}

static void merge_stream(struct stream *stream)
{
    merge_listeners(&stream->all);
    merge_listeners(&stream->viewed);
    if (stream->of_events != NULL)
        merge_stream(stream->of_events);
    stream_free(stream);
    free(stream);
}

static void merge_finished(struct pass *pass)
{
    struct stream *stream;

    while ((stream = pass->finished[pass->merged % READ_AHEAD]) != NULL) {
        struct location_scan *found = &pass->trace->locations.items[pass->merged].found;
        const struct summed_location *summed = summed_location(pass->trace, pass->merged);

        /* An earlier pass may have read other files. */
        const char *damage = found->damage ?: stream->found.damage;

        if (stream->was_read && !pass->is_task_scan)
            *found = stream->found;
        if (!stream->was_read || !pass->is_task_scan)
            found->damage = damage;
        if (summed != NULL)
            find_in_index(pass->trace, summed, found);
        merge_stream(stream);
        pass->finished[pass->merged++ % READ_AHEAD] = NULL;
    }
    pthread_cond_broadcast(&pass->merged_more);
}

static void *work(void *data)
{
    struct pass *pass = data;

    pthread_mutex_lock(&pass->lock);
    while (pass->next < pass->trace->locations.count) {
        if (pass->next - pass->merged == READ_AHEAD) {
            pthread_cond_wait(&pass->merged_more, &pass->lock);
            continue;
        }

        uint32_t location = pass->next++;

        pthread_mutex_unlock(&pass->lock);

        struct stream *stream = read_one(pass, location);

        pthread_mutex_lock(&pass->lock);
        pass->finished[location % READ_AHEAD] = stream;
        merge_finished(pass);
    }
    pthread_mutex_unlock(&pass->lock);
    return NULL;
}

static size_t count_workers(const struct pass *pass)
{
    cpu_set_t cpus;
    size_t count = sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : MAX_WORKERS;

    EACH (job, pass->jobs)
        if (job->analysis->in_order)
            return 1;
    if (count > pass->trace->locations.count)
        count = pass->trace->locations.count;
    return count < MAX_WORKERS ? count : MAX_WORKERS;
}

static void run(struct pass *pass)
{
    const struct trace *trace = pass->trace;
    size_t wanted = count_workers(pass), started = 0;
    pthread_t helpers[MAX_WORKERS];
    bool sees_all = pass->is_task_scan, reads_events = !trace_reads_totals(trace);
    unsigned families = 0;
    double events = 0;

    EACH (job, pass->jobs) {
        families |= job->analysis->events;
        sees_all |= job->analysis->sees_all;
        reads_events |= job->analysis->reads == READS_EVENTS;
        pass->needs_slices |= job->analysis->reads == READS_SLICES;
    }
    for (uint32_t i = 0; i < trace->locations.count && reads_events; i++)
        if (is_read(trace, i) && (sees_all || trace_selects(trace, &trace->locations.items[i])))
            events += (double)trace->locations.items[i].events;
    pthread_mutex_init(&pass->lock, NULL);
    pthread_cond_init(&pass->merged_more, NULL);
    pass->callbacks = new_event_callbacks(families);
    if (trace->reader->is_eztrace)
        eztrace_mend_callbacks(pass->callbacks);
    progress_start(&pass->progress, events);

    OTF2_ErrorCallback previous = otf2_catch_errors();

    while (started + 1 < wanted && pthread_create(&helpers[started], NULL, work, pass) == 0)
        started++;
    work(pass);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
    otf2_release_errors(previous);
    trace->reader->has_checked_files |= !pass->is_task_scan;
    progress_end(&pass->progress);
    OTF2_EvtReaderCallbacks_Delete(pass->callbacks);
}

/* The first pass checks the files that it does not read, so one without analyses checks all. */
void trace_check_files(struct trace *trace)
{
    if (!trace->reader->has_checked_files)
        run(&(struct pass){.trace = trace});
    if (trace->reader->share == 0 && trace_samples(trace) != NULL)
        trace_check_files(trace->samples);
}

void trace_check_totals(struct trace *trace)
{
    if (!trace_is_summed(trace))
        return;
    trace->reader->totals->checks_pieces = true;
    run(&(struct pass){.trace = trace});
    trace->reader->totals->checks_pieces = false;
    if (trace_samples(trace) != NULL)
        trace_check_totals(trace->samples);
}

void trace_read(struct trace *trace)
{
    struct reader *reader = trace->reader;
    struct pass pass = {.trace = trace};
    size_t kept = 0;

    EACH (job, reader->jobs) {
        if (!job->done)
            *ARRAY_ADD(pass.jobs) = *job;
        job->done = true;
        if (job->owned)
            reader->jobs.items[kept++] = *job;
    }
    reader->jobs.count = kept;
    if (pass.jobs.count == 0)
        return;
    if (begin_task_scan(trace)) {
        run(&(struct pass){.trace = trace, .is_task_scan = true});
        end_task_scan(trace);
    }
    run(&pass);
    trace_check_files(trace);
    EACH (job, pass.jobs)
        if (job->analysis->finish != NULL)
            job->analysis->finish(job->result, trace);
    free(pass.jobs.items);
}

static const struct job *find_job(const struct trace *trace, const struct analysis *analysis)
{
    EACH (job, trace->reader->jobs)
        if (job->analysis == analysis && job->owned)
            return job;
    return NULL;
}

void *trace_want(struct trace *trace, const struct analysis *analysis)
{
    if (find_job(trace, analysis) == NULL) {
        void *result = analysis->create != NULL ? analysis->create(trace) : NULL;

        *ARRAY_ADD(trace->reader->jobs) = (struct job){analysis, result, true, false};
    }
    return find_job(trace, analysis)->result;
}

void trace_want_into(struct trace *trace, const struct analysis *analysis, void *result)
{
    *ARRAY_ADD(trace->reader->jobs) = (struct job){analysis, result, false, false};
}

const void *trace_result(struct trace *trace, const struct analysis *analysis)
{
    trace_want(trace, analysis);
    if (!find_job(trace, analysis)->done)
        trace_read(trace);
    return find_job(trace, analysis)->result;
}

void forget_results(struct trace *trace)
{
    EACH (job, trace->reader->jobs)
        if (job->owned && job->analysis->destroy != NULL)
            job->analysis->destroy(job->result);
    trace->reader->jobs.count = 0;
}

void trace_share(struct trace *trace, uint32_t share, uint32_t shares)
{
    trace->reader->share = share;
    trace->reader->shares = shares;
}
