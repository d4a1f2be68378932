/* Runs the steps of waits_analysis, and leaves out those that do not hold for a result with gaps.
 */
#include "tools/tprof/diagnosis/waits/estimate.h"
#include "tools/tprof/reader/gaps.h"
#include "tools/tprof/topics/omp/thread_waits.h"

#include <math.h>

static const char *const KIND_NAMES[WAIT_KINDS][2] = {{"late_sender", "late sender"},
                                                      {"late_receiver", "late receiver"},
                                                      {"wait_at_barrier", "wait at barrier"},
                                                      {"wait_at_nxn", "wait at NxN"},
                                                      {"late_broadcast", "late broadcast"},
                                                      {"early_reduce", "early reduce"},
                                                      {"early_scan", "early scan"},
                                                      {"wait_at_create", "wait at create"},
                                                      {"wait_at_free", "wait at free"},
                                                      {"wait_at_file", "wait at file"},
                                                      {"wait_at_fence", "wait at fence"},
                                                      {"late_post", "late post"},
                                                      {"early_wait", "early wait"},
                                                      {"lock_contention", "lock contention"},
                                                      {"wait_for_progress", "wait for progress"}};

const char *wait_kind_key(enum wait_kind kind)
{
    return KIND_NAMES[kind][0];
}

const char *wait_kind_name(enum wait_kind kind)
{
    return KIND_NAMES[kind][1];
}

uint32_t place_function(const struct trace *trace, const struct place *place)
{
    return trace_path(trace, place->path).function;
}

uint32_t place_caller(const struct trace *trace, const struct place *place)
{
    uint32_t parent = trace_path(trace, place->path).parent;

    return parent != NONE ? trace_path(trace, parent).function : NONE;
}

static void *create(const struct trace *trace)
{
    struct mpi_run *run = xcalloc(1, sizeof *run);
    struct waits *waits = &run->waits;

    run->trace = trace;
    run->is_summed = trace_is_summed(trace);
    run->roles = mpi_roles(trace);
    run->activities = xcalloc(trace->functions.count, 1);
    for (size_t i = 0; i < trace->functions.count; i++)
        run->activities[i] = activity_of(&trace->functions.items[i]);
    run->attributes =
        (struct hole_attributes){trace_find_attribute(trace, ATTRIBUTE_UNRECORDED_KIND),
                                 trace_find_attribute(trace, ATTRIBUTE_UNRECORDED_COMM),
                                 trace_find_attribute(trace, ATTRIBUTE_UNRECORDED_PEER),
                                 trace_find_attribute(trace, ATTRIBUTE_UNRECORDED_TAG),
                                 trace_find_attribute(trace, ATTRIBUTE_UNRECORDED_REQUEST),
                                 trace_find_attribute(trace, ATTRIBUTE_FREED),
                                 trace_find_attribute(trace, ATTRIBUTE_UNRECORDED_TAGS),
                                 trace_find_attribute(trace, ATTRIBUTE_UNRECORDED_OVERTAKEN)};
    run->handle_attribute = trace_find_attribute(trace, ATTRIBUTE_IO_HANDLE);
    waits->location_count = trace->locations.count;
    waits->mpi_time = xcalloc(trace->processes.count, sizeof *waits->mpi_time);
    waits->wait_time = xcalloc(trace->processes.count, sizeof *waits->wait_time);
    waits->file_wait_time = xcalloc(trace->processes.count, sizeof *waits->file_wait_time);
    run->notes = xcalloc(trace->locations.count, sizeof *run->notes);
    waits->threads = xcalloc(trace->locations.count, sizeof *waits->threads);
    waits->critical = xcalloc(trace->locations.count, sizeof *waits->critical);

    return run;
}

/* The window leaves out a first and a last pause, and ends early where a rank's data does. */
static struct span find_window(const struct mpi_run *run)
{
    const struct trace *trace = run->trace;
    struct span events = {UINT64_MAX, 0}, mpi = {0, 0};
    uint64_t cut = UINT64_MAX, first, last;

    EACH (process, trace->processes) {
        if (!process->is_rank || !process->recorded)
            continue;
        process_span(trace, process, &first, &last);
        events.begin = first < events.begin ? first : events.begin;
        events.end = last > events.end ? last : events.end;
        if (trace->begins_after_init && first > mpi.begin)
            mpi.begin = first;
        if (gaps_of_process(trace, process) & GAPS_THAT_CUT && last < cut)
            cut = last;
    }
    EACH (thread, run->threads) {
        if (thread->after_init != UINT64_MAX && thread->after_init > mpi.begin)
            mpi.begin = thread->after_init;
        if (thread->before_finalize != UINT64_MAX && thread->before_finalize > mpi.end)
            mpi.end = thread->before_finalize;
        mpi.begin = thread->resumed > mpi.begin ? thread->resumed : mpi.begin;
        cut = thread->paused < cut ? thread->paused : cut;
    }

    struct span window = {mpi.begin ?: events.begin, mpi.end ?: events.end};

    window.end = cut < window.end ? cut : window.end;
    window.begin = window.begin < window.end ? window.begin : window.end;
    return window;
}

static int by_begin(const void *left, const void *right)
{
    return COMPARE(((const struct span *)left)->begin, ((const struct span *)right)->begin);
}

/* Calls that overlap on a rank's threads count once. */
static void sum_mpi_time(struct mpi_run *run)
{
    struct spans spans = {0};

    EACH (thread, run->threads) {
        bool is_last =
            thread + 1 == run->threads.items + run->threads.count || thread[1].rank != thread->rank;
        uint64_t *sum = &run->waits.mpi_time[thread->rank], covered = 0;
        bool is_alone = is_last && spans.count == 0;

        EACH (call, thread->calls) {
            struct span span = {call->enter, call_leave(thread, call)};

            if (call->is_file && !run->waits.is_estimated)
                run->notes[thread->location].file_time +=
                    (double)time_in_window(run, thread->rank, span.begin, span.end);
            if (call->is_file || is_finalize(run, thread, call))
                continue;
            if (is_alone)
                *sum += event_time_in_view(run, thread->rank, span.begin, span.end);
            else
                *ARRAY_ADD(spans) = span;
        }
        if (!is_last)
            continue;
        SORT(spans, by_begin);
        EACH (span, spans) {
            *sum += event_time_in_view(run, thread->rank,
                                       span->begin > covered ? span->begin : covered, span->end);
            covered = span->end > covered ? span->end : covered;
        }
        spans.count = 0;
    }
    free(spans.items);
}

/* A rank that waits in a call on a file waits for another rank, and not for the file. */
static void add_file_waits(struct mpi_run *run)
{
    for (uint32_t i = 0; i < run->waits.location_count; i++) {
        uint32_t process = run->trace->locations.items[i].process;
        uint64_t waited = scaled(1, run->notes[i].file_wait);

        run->waits.file_wait_time[process] += waited;
        run->waits.mpi_time[process] += waited;
    }
}

static void forget_calls(struct mpi_run *run)
{
    EACH (thread, run->threads)
        free_thread(thread);
    run->threads.count = 0;
    free(run->syncs.items);
    run->syncs = (sync_array){0};
}

static void forget_critical_path(struct waits *waits)
{
    waits->are_complete = waits->are_paired = false;
    waits->ideal = NAN;
    waits->critical_functions.count = waits->critical_paths.count = 0;
    for (size_t i = 0; i < waits->location_count; i++)
        waits->critical[i].count = 0;
}

static void sum_waits(struct mpi_run *run)
{
    struct wait_totals *totals = begin_sums(run);

    EACH (thread, run->threads)
        sum_thread(totals, thread, NULL);
    end_sums(totals);
}

/* An ideal network saves the same share of the time in transfers as it does in the windows. */
static double estimate_ideal(const struct mpi_run *run, double ideal_in_windows)
{
    const struct estimate *estimate = run->estimate;
    double in_windows = 0;

    for (uint32_t rank = 0; rank < run->trace->rank_count; rank++)
        in_windows = fmax(in_windows, (double)weighted_time(run, rank, 0, UINT64_MAX));
    return estimate->sampled_transfers > 0
               ? run->waits.length - (in_windows - ideal_in_windows) * estimate->transfers /
                                         estimate->sampled_transfers
               : NAN;
}

static void finish(void *result, const struct trace *trace)
{
    struct mpi_run *run = result;
    struct waits *waits = &run->waits;

    waits->ideal = NAN;
    if (run->too_large || run->threads.count == 0) {
        waits->is_too_large = run->too_large;
        return;
    }
    match_ops(run);
    if (run->visit != NULL)
        visit_matches(run);
    if (run->only_messages)
        return;
    match_syncs(run);
    waits->is_estimated = trace_reads_totals(trace);
    /* A gap parts many messages, and nothing is lost by that. */
    waits->unmatched = run->is_summed ? 0 : waits->unmatched;

    unsigned gaps = gaps_of_ranks(trace);

    waits->are_paired = (gaps & (GAP_DAMAGED | GAP_UNRECORDED | GAP_MPI_UNSEEN |
                                 GAP_MESSAGES_MISSING | GAP_CLOCK_APART)) == 0 &&
                        (waits->unmatched == 0 || gaps & GAPS_THAT_CUT);
    waits->are_complete = waits->are_paired && !(gaps & GAPS_THAT_CUT);
    waits->window = find_window(run);
    EACH (process, trace->processes)
        if (is_selected_rank(process))
            waits->length =
                fmax(waits->length, (double)time_in_window(run, process->rank, 0, UINT64_MAX));
    sum_mpi_time(run);
    /* The first pass is over, so the trace may be read again. */
    if (waits->is_estimated)
        survey_slices(run);
    find_windows(run);
    (waits->is_estimated ? estimate_waits : sum_waits)(run);
    add_file_waits(run);
    if (waits->are_complete) {
        walk_critical_path(run);
        waits->ideal = replay_ideally(run);
    }
    note_processor_times(run);
    forget_calls(run);
    blame_functions(run, (struct trace *)trace);
    if (waits->is_estimated)
        waits->ideal = estimate_ideal(run, waits->ideal);
    free_estimate(run);
    if (waits->window_has_pause)
        forget_critical_path(waits);
}

static void destroy(void *result)
{
    struct mpi_run *run = result;
    struct waits *waits = &run->waits;
    void *const blocks[] = {waits->mpi_time,
                            waits->wait_time,
                            waits->file_wait_time,
                            run->notes,
                            waits->threads,
                            waits->serial_time.items,
                            waits->places.items,
                            waits->causes.items,
                            waits->rows.items,
                            waits->singles.items,
                            waits->critical,
                            waits->critical_functions.items,
                            waits->critical_paths.items,
                            run->roles,
                            run->activities,
                            run->windows.items,
                            run->threads.items,
                            run->unpaired.items,
                            run->holes.items,
                            run->instances.items,
                            run->samples.items,
                            run};

    forget_calls(run);
    map_free(&run->place_index);
    for (size_t i = 0; i < waits->location_count; i++) {
        free(waits->critical[i].items);
        free(run->notes[i].spins.items);
    }
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

/* Without the events of threads, one that makes no call would seem to have no life. */
const struct analysis waits_analysis = {.reads = READS_EVENTS,
                                        .events = EVENTS_MPI | EVENTS_RMA | EVENTS_EPOCHS |
                                                  EVENTS_IO | EVENTS_PROGRAM | EVENTS_THREADS,
                                        .needs_paths = true,
                                        .sees_all = true,
                                        .create = create,
                                        .begin = begin_calls,
                                        .enter = enter_call,
                                        .leave = leave_call,
                                        .event = see_record,
                                        .merge = merge_calls,
                                        .finish = finish,
                                        .destroy = destroy};

void waits_visit_messages(struct trace *trace, message_visitor *visit, void *context)
{
    struct mpi_run *run = trace_want(trace, &waits_analysis);

    run->visit = visit;
    run->visit_context = context;
}

void visit_messages(struct trace *trace, message_visitor *visit, void *context)
{
    struct mpi_run *run = create(trace);

    run->visit = visit;
    run->visit_context = context;
    run->only_messages = true;
    trace_want_into(trace, &waits_analysis, run);
    trace_read(trace);
    destroy(run);
}
