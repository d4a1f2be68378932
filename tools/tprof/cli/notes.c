#include "tools/tprof/cli/notes.h"

#include "common/base/sort.h"
#include "common/base/text.h"
#include "common/format/io.h"
#include "tools/tprof/reader/event.h"
#include "tools/tprof/reader/gaps.h"
#include "tools/tprof/reader/paths.h"
#include "tools/tprof/reader/summed.h"

#include <math.h>
#include <string.h>

#define NAMED_FUNCTIONS 3
#define MAX_RECORDER_NOTES 100

static void note_damage(struct report *report, const struct trace *trace)
{
    bool is_samples =
        trace->samplers.count > 0 && property_text(&trace->properties, PROPERTY_FORMAT);
    const struct location *first = NULL;
    size_t count = 0;

    EACH (location, trace->locations)
        if (location->found.damage != NULL && count++ == 0)
            first = location;
    if (first != NULL)
        report_note(report,
                    "Incomplete: %s damaged in %zu of %zu threads, and only what could "
                    "be read is counted. Thread %u of rank %u %s.",
                    is_samples ? "the samples are" : "the archive is", count,
                    trace->locations.count, first->thread, first->rank, first->found.damage);
}

static void note_stop(struct report *report, const struct trace *trace, const char *ranks)
{
    const char *reason = NULL;
    double earliest = NAN;

    EACH (process, trace->processes) {
        const char *own = property_text(&process->properties, PROPERTY_STOP_REASON);
        double seconds = property_number(&process->properties, PROPERTY_STOP_SECONDS);

        if (own != NULL && (reason == NULL || seconds < earliest)) {
            reason = own;
            earliest = seconds;
        }
    }
    report_note(report,
                "Incomplete: recording stopped early on %s (%s). Data is missing from %s on.",
                ranks, reason, in_words(UNIT_SECONDS, earliest).text);
}

static bool has_positions(const struct trace *trace)
{
    EACH (location, trace->locations)
        if (has_position(trace, location))
            return true;
    return false;
}

static void note_gap(struct report *report, const struct trace *trace, enum gap gap)
{
    bool *chosen = xcalloc(trace->processes.count, sizeof *chosen);
    double lost = 0, paused = 0;

    for (size_t i = 0; i < trace->processes.count; i++) {
        const struct process *process = &trace->processes.items[i];

        chosen[i] = (gaps_of_process(trace, process) & gap) != 0;
        lost += lost_events(process);
        paused = fmax(paused, paused_seconds(trace, process));
    }

    char *ranks = name_ranks(trace, chosen);

    if (gap == GAP_UNRECORDED)
        report_note(report, "Not recorded: %s. The figures cover the other ranks.", ranks);
    else if (gap == GAP_DIED)
        report_note(report, "Incomplete: %s died. The figures end there%s.", ranks,
                    has_positions(trace) ? "; tprof info says where" : "");
    else if (gap == GAP_UNKNOWN_END)
        report_note(report,
                    "It is not known whether %s ended normally. The figures reach to that end.",
                    ranks);
    else if (gap == GAP_RUNNING)
        report_note(report, "Incomplete: %s may still be running. The figures are those so far.",
                    ranks);
    else if (gap == GAP_STOPPED)
        note_stop(report, trace, ranks);
    else if (gap == GAP_DAMAGED)
        note_damage(report, trace);
    else if (gap == GAP_MPI_UNSEEN)
        report_note(report,
                    "Communication was not recorded on %s, because %s. The time in MPI, the waits "
                    "and the efficiencies are n/a.",
                    ranks, why_any_mpi_unseen(trace));
    else if (gap == GAP_MESSAGES_MISSING)
        report_note(report, "This trace does not say which messages some of its calls moved or "
                            "waited for, such as MPI_Wait and MPI_Sendrecv. Their waits are n/a.");
    else if (gap == GAP_CLOCK_APART)
        report_note(
            report,
            "The ranks of this trace count time from different moments, and no "
            "collective shows how far apart those are. The waits and the efficiencies are n/a.");
    else if (gap == GAP_PAUSED)
        report_note(report,
                    "Recording was paused on %s, for up to %s. Calls made meanwhile are missing.",
                    ranks, in_words(UNIT_SECONDS, paused).text);
    else
        report_note(report, "%s events were lost on %s; tprof info says why.",
                    in_words(UNIT_COUNT, lost).text, ranks);
    free(ranks);
    free(chosen);
}

static void note_throttled(struct report *report, const struct trace *trace)
{
    char *names = xstrdup("");
    size_t count = 0;

    EACH (function, trace->functions)
        if (function->throttled && count++ < NAMED_FUNCTIONS) {
            char *longer = xasprintf("%s%s%s", names, count > 1 ? ", " : "", function->name);

            free(names);
            names = longer;
        }
    if (count > 0)
        report_note(report,
                    "Throttled: %s%s. A throttled function's calls and time are lower bounds; the "
                    "rest of its time is in its callers.",
                    names, count > NAMED_FUNCTIONS ? " and others that tprof info lists" : "");
    free(names);
}

/* Only tprof io names the helpers whose file I/O is left out. */
static void note_properties(struct report *report, const struct trace *trace, const char *name)
{
    size_t count = 0;

    EACH (process, trace->processes)
        EACH (property, process->properties)
            if (process->selected && strcmp(property->name, name) == 0 &&
                !starts_with(property->text, IO_LEFT_OUT) && count <= MAX_RECORDER_NOTES)
                count += report_note(report, "%s", property->text);
    if (count > MAX_RECORDER_NOTES)
        report_note(report, "The processes may have more notes; --ranks shows those of a few.");
}

static void note_rounding(struct report *report, const struct trace *trace)
{
    struct rounding rounding = trace_rounding(trace);

    if (rounding.is_rounded)
        report_note(report,
                    "Rounded: this part of the run has totals for slices of time, so the figures "
                    "are for %.6g s to %.6g s.",
                    trace_seconds(trace, (double)rounding.from),
                    trace_seconds(trace, (double)rounding.to));
    if (!rounding.has_shares && !trace->has_sampled_phase)
        return;
    report_mark_estimated(report);
    if (trace->has_sampled_phase)
        report_note(report, "Estimated: samples say only roughly when the function ran, so the "
                            "view may hold some of the time beside it.");
    else
        report_note(report, "Estimated: totals are exact only for the threads that enter the "
                            "phase. They do not say what other threads did meanwhile.");
}

void report_gaps(struct report *report, const struct trace *trace)
{
    double violations = property_number(&trace->properties, PROPERTY_CLOCK_VIOLATIONS);
    unsigned gaps = gaps_of_trace(trace);

    report_set(report, "result", cell_text(trace->path));
    report_set(report, "complete", json_boolean(is_complete(trace)));
    for (unsigned gap = 1; gap <= gaps; gap *= 2)
        if (gaps & gap)
            note_gap(report, trace, gap);
    if (trace->samples_damage != NULL)
        report_note(report, "Incomplete: the archive of samples is damaged and is left out: %s.",
                    trace->samples_damage);
    else if (has_damaged_samples(trace))
        note_damage(report, trace->samples);
    else if (!is_complete(trace) && !(gaps & GAPS_THAT_CUT))
        report_note(report, "Incomplete: the run did not end normally.");
    if (violations > 0)
        report_note(report,
                    "The hosts' clocks could not be fully aligned (%s violations): some messages "
                    "seem to arrive before they are sent, and waits between hosts are less exact.",
                    in_words(UNIT_COUNT, violations).text);
    if (trace_path_count(trace) >= MAX_PATHS)
        report_note(report, "There are more than %s call paths; the others appear without callers.",
                    in_words(UNIT_COUNT, MAX_PATHS).text);
    if (trace_has_deep_paths(trace))
        report_note(report,
                    "Calls more than %d deep appear in call paths as if made at that depth. Their "
                    "number and time are whole.",
                    MAX_PATH_DEPTH);
    if (trace_has_shared_paths(trace))
        report_note(
            report,
            "Call paths more than %d deep, or past the first %s of a thread, leave out some "
            "callers. The number and time of their calls are whole.",
            TOTALS_MAX_DEPTH, in_words(UNIT_COUNT, TOTALS_MAX_PATHS).text);
    note_rounding(report, trace);
    note_properties(report, trace, PROPERTY_UNSEEN);
    note_throttled(report, trace);
}

void report_recorder_notes(struct report *report, const struct trace *trace)
{
    note_properties(report, trace, PROPERTY_NOTE);
}

void report_other_processes(struct report *report, const struct trace *trace)
{
    bool *chosen = xcalloc(trace->processes.count, sizeof *chosen), has_any = false;

    EACH (process, trace->processes)
        has_any |= chosen[process->rank] = process->selected && !process->is_rank;

    char *names = name_ranks(trace, chosen);

    if (has_any && trace_selected_ranks(trace) > 0)
        report_note(report,
                    "The sums include %s beside the ranks. tprof info lists them, and --ranks "
                    "leaves them out.",
                    names);
    free(names);
    free(chosen);
}

void report_samples_hint(struct report *report, struct trace *trace)
{
    const struct process *unsampled = unsampled_rank(trace);

    if (unsampled != NULL)
        report_note(report, "Rank %u lacks samples, because %s.", unsampled->rank,
                    property_text(&unsampled->properties, PROPERTY_NOT_SAMPLED));
    if (!trace_has_own_functions(trace) && trace_find_attribute(trace, ATTRIBUTE_PERIODS) == NONE &&
        trace_samples(trace) != NULL)
        report_note(report, "The program's own functions were sampled, not instrumented: tprof "
                            "hotspots shows them.");
}
