#include "tools/convert/merge/properties.h"

#include "common/base/ranks.h"
#include "common/base/sort.h"
#include "common/base/text.h"
#include "common/format/core.h"
#include "common/format/io.h"
#include "common/format/layout.h"
#include "common/format/names.h"
#include "tools/convert/checked_files.h"
#include "tools/convert/digest.h"
#include "tools/convert/merge/totals_index.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NUMBER_SIZE 32

/* Writes `value` with six decimals and a point. printf's %f would follow the caller's locale. */
static const char *decimal(char *text, double value)
{
    uint64_t millionths = value > 0 && value < 1e12 ? (uint64_t)(value * 1e6 + 0.5) : 0;

    snprintf(text, NUMBER_SIZE, "%" PRIu64 ".%06" PRIu64, millionths / 1000000,
             millionths % 1000000);
    return text;
}

static void number_property(struct merged_run *run, const struct process *process, const char *name,
                            double value)
{
    merged_run_property(run, process, name, "%s", decimal((char[NUMBER_SIZE]){0}, value));
}

static void count_property(struct merged_run *run, const struct process *process, const char *name,
                           uint64_t count)
{
    if (count > 0)
        merged_run_property(run, process, name, "%" PRIu64, count);
}

/* Adds a property that refers to what the id `local` is mapped to, unless it is not mapped. */
static void mapped_property(struct merged_run *run, const struct process *process,
                            const struct location *location, const char *name,
                            OTF2_MappingType mapping, uint64_t local)
{
    uint32_t reference = process_mapped(process, mapping, (uint32_t)local);

    if (reference != OTF2_UNDEFINED_UINT32)
        merged_run_typed_property(run, process, location, name,
                                  mapping == OTF2_MAPPING_REGION ? OTF2_TYPE_REGION
                                                                 : OTF2_TYPE_SOURCE_CODE_LOCATION,
                                  reference);
}

/* Returns the thread's affinity mask as a list such as "0-3,8", to be freed. */
static char *cpu_list(const struct spool_stream *header)
{
    bool is_allowed[8 * sizeof header->cpus];
    /* A processor's number has at most four digits, and a comma or a dash follows it. */
    char list[5 * COUNT_OF(is_allowed) + RANKS_RANGE_SIZE];

    for (size_t cpu = 0; cpu < COUNT_OF(is_allowed); cpu++)
        is_allowed[cpu] = header->cpus[cpu / 64] >> cpu % 64 & 1;
    ranks_print(list, sizeof list, is_allowed, COUNT_OF(is_allowed));
    return xstrdup(list);
}

static void add_thread(struct merged_run *run, const struct process *process,
                       const struct spool_location *found)
{
    const struct location *location = process_location(process, found->stream);

    if (location == NULL || location->kind != SPOOL_THREAD)
        return;

    struct definitions *definitions = &run->definitions;
    char *cpus = cpu_list(&found->header), number[NUMBER_SIZE];

    if (*cpus != '\0')
        merged_run_typed_property(run, process, location, PROPERTY_CPUS, OTF2_TYPE_STRING,
                                  define_string(definitions, cpus));
    free(cpus);
    /* The processor time is valid only if the thread or its process has ended, since it is read
     * then. */
    if (found->header.cpu_ns != 0 && (found->header.end_time != 0 || process->header.cpu_ns != 0))
        merged_run_typed_property(
            run, process, location, PROPERTY_CPU_SECONDS, OTF2_TYPE_STRING,
            define_string(definitions, decimal(number, (double)found->header.cpu_ns / 1e9)));
    mapped_property(run, process, location, PROPERTY_LAST_FUNCTION, OTF2_MAPPING_REGION,
                    found->last_function);
    mapped_property(run, process, location, PROPERTY_LAST_MPI_CALL, OTF2_MAPPING_REGION,
                    found->last_mpi_call);
    mapped_property(run, process, location, PROPERTY_LAST_CALL_SITE,
                    OTF2_MAPPING_SOURCE_CODE_LOCATION, found->last_mpi_call);
}

/* The command's words are also mapped as the process's strings 0, 1, 2…, because its ProgramBegin
 * event refers to them. */
static void add_command(struct merged_run *run, struct process *process,
                        const struct record *record)
{
    char *line = xcalloc(record->size + 1, 1);
    uint32_t count = 0;

    memcpy(line, record->data, record->size);
    for (size_t at = 0; at < record->size; at++) {
        process_map(process, OTF2_MAPPING_STRING, count++,
                    define_string(&run->definitions, line + at));
        at += strlen(line + at);
        if (at + 1 < record->size)
            line[at] = ' ';
    }
    merged_run_property(run, process, PROPERTY_COMMAND, "%s", line);
    free(line);
}

void properties_from_digest(struct merged_run *run, struct process *process,
                            const struct records *digest)
{
    struct record record;

    filter_patterns_read(&run->filter, digest);
    for (size_t cursor = 0; records_next(digest, &cursor, &record);) {
        if (record.kind == SPOOL_LOCATION && record.size >= sizeof(struct spool_location)) {
            add_thread(run, process, record.data);
        } else if (record.kind == SPOOL_COMMAND) {
            add_command(run, process, &record);
        } else if (record.kind == SPOOL_THROTTLED &&
                   record.size >= sizeof(struct spool_throttled)) {
            mapped_property(run, process, NULL, PROPERTY_THROTTLED, OTF2_MAPPING_REGION,
                            ((const struct spool_throttled *)record.data)->region);
        } else if (record.kind == SPOOL_PROPERTY) {
            const char *name = record_text(&record, 0);
            char *full_name = xasprintf(NAME_PREFIX "%s", name);

            merged_run_property(run, process, full_name, "%s",
                                record_text(&record, strlen(name) + 1));
            free(full_name);
        }
    }
}

static const char *stop_reason(const struct spool_process *header)
{
    switch (header->stop) {
    case SPOOL_STOP_MAX_SIZE:
        return "the trace reached --max-size";
    case SPOOL_STOP_RESERVE:
        return "the disk was nearly full";
    case SPOOL_STOP_DAMAGED:
        return "the spool is damaged";
    case SPOOL_STOP_STRANDED:
        return "the last buffers stayed on the process's own host";
    default:
        return strerror((int)header->stop_errno);
    }
}

static void add_gaps(struct merged_run *run, const struct process *process)
{
    const struct spool_process *header = &process->header;
    const struct clock *clock = &run->clocks.items[process->clock];

    count_property(run, process, PROPERTY_LOST_STOPPED,
                   header->lost[TPROF_LOSS_STOPPED] + process->lost);
    count_property(run, process, PROPERTY_LOST_REENTRY, header->lost[TPROF_LOSS_REENTRY]);
    count_property(run, process, PROPERTY_LOST_LIMIT, header->lost[TPROF_LOSS_LIMIT]);
    count_property(run, process, PROPERTY_REPAIRS, process->repairs);
    if (header->stop != SPOOL_NOT_STOPPED) {
        int64_t ticks = (int64_t)(clock_correct(clock, header->stop_time) - run->first_time);

        merged_run_property(run, process, PROPERTY_STOP_REASON, "%s", stop_reason(header));
        number_property(run, process, PROPERTY_STOP_SECONDS,
                        (double)ticks / run->clocks.items[0].ticks_per_second);
    }
    if (header->was_paused) {
        bool ends_paused = header->paused_since != 0 && header->end_time > header->paused_since;
        uint64_t ticks =
            header->paused_ticks + (ends_paused ? header->end_time - header->paused_since : 0);

        number_property(run, process, PROPERTY_PAUSED_SECONDS,
                        (double)ticks / clock->ticks_per_second);
    }
}

static void add_usage(struct merged_run *run, const struct process *process)
{
    const struct spool_process *header = &process->header;
    double ticks = (double)header->hook_ticks / 1000;

    if (header->flushed_words > 0)
        ticks += (double)header->flush_ticks / (double)header->flushed_words;
    if (ticks > 0)
        number_property(run, process, PROPERTY_EVENT_COST_NS,
                        1e9 * ticks / run->clocks.items[process->clock].ticks_per_second);
    count_property(run, process, PROPERTY_PEAK_RSS_BYTES, header->peak_rss_bytes);
    count_property(run, process, PROPERTY_PEAK_VIRTUAL_BYTES, header->peak_virtual_bytes);
    if (header->cpu_ns > 0)
        number_property(run, process, PROPERTY_CPU_SECONDS, (double)header->cpu_ns / 1e9);
}

static bool is_crash(int status)
{
    return status == -SIGSEGV || status == -SIGBUS || status == -SIGILL || status == -SIGFPE ||
           status == -SIGABRT;
}

/* A pool of workers is commonly ended by a signal, with nothing left undone. In a run of helpers, a
 * child may as well be the program behind a script, so it must have been asked to end, and its
 * parent must have succeeded. */
static bool was_terminated(const struct merged_run *run, const struct process *process)
{
    const struct spool_process *header = &process->header;

    if (header->state != SPOOL_DIED || header->is_kept == SPOOL_KEPT_AS_PROGRAM)
        return false;
    if (header->is_kept == SPOOL_KEPT_FOR_IO)
        return !is_crash(header->exit_status);

    OTF2_LocationGroupRef creator = run->groups.items[process->ref].creator;

    return header->exit_status == -SIGTERM && creator != OTF2_UNDEFINED_LOCATION_GROUP &&
           run->processes.items[creator].header.state == SPOOL_EXITED &&
           run->processes.items[creator].header.exit_status == 0;
}

/* Returns whether the process was recorded up to its normal end. */
static bool add_process(struct merged_run *run, const struct process *process)
{
    static const char *const states[] = {[SPOOL_RUNNING] = "running",
                                         [SPOOL_EXITED] = "exited",
                                         [SPOOL_REPLACED] = "replaced",
                                         [SPOOL_DIED] = "died",
                                         [SPOOL_EXITED_OR_DIED] = "unknown"};
    const struct spool_process *header = &process->header;
    bool is_terminated = was_terminated(run, process);

    merged_run_property(run, process, PROPERTY_STATE, "%s",
                        is_terminated ? "terminated" : states[header->state % COUNT_OF(states)]);
    count_property(run, process, PROPERTY_PID, header->identity.pid);
    if (header->state == SPOOL_EXITED)
        merged_run_property(run, process, PROPERTY_EXIT_STATUS, "%" PRId32, header->exit_status);
    add_gaps(run, process);
    add_usage(run, process);
    return (header->state == SPOOL_EXITED || header->state == SPOOL_REPLACED || is_terminated) &&
           header->stop == SPOOL_NOT_STOPPED;
}

static const char *property_of_note(const char *note)
{
    if (starts_with(note, PROPERTY_MPI_UNSEEN))
        return PROPERTY_MPI_UNSEEN;
    return starts_with(note, PROPERTY_UNSEEN) ? PROPERTY_UNSEEN : PROPERTY_NOTE;
}

static void add_run_notes(struct merged_run *run, const struct process *process, const char *result)
{
    char *folder = xasprintf("%s/" SPOOL_NOTES, result);
    name_array names = checked_list(folder);

    EACH (name, names) {
        char *note = checked_read(folder, *name, SPOOL_MAX_NOTE, NULL);
        const char *text = note != NULL ? strchr(note, ' ') : NULL;

        if (text != NULL && (process->header.is_kept || !starts_with(text + 1, IO_LEFT_OUT)))
            merged_run_property(run, process, property_of_note(note), "%s", text + 1);
        free(note);
    }
    names_free(&names);
    free(folder);
}

void properties_of_run(struct merged_run *run, const char *result, size_t unreadable)
{
    const struct process *first = run->processes.items;
    bool is_complete = unreadable == 0;
    char *unmatched = filter_patterns_note(&run->filter);

    EACH (process, run->processes) {
        if (process->folder == NULL)
            merged_run_property(run, process, PROPERTY_STATE, "unrecorded");
        else if (!add_process(run, process))
            is_complete = false;
    }
    while (first->folder == NULL)
        first++;
    add_run_notes(run, first, result);
    for (uint32_t module = 0; module < symbols_module_count(run->symbols); module++)
        if (symbols_problem(run->symbols, module) != NULL)
            merged_run_property(run, first, PROPERTY_NOTE, "%s",
                                symbols_problem(run->symbols, module));
    if (unmatched != NULL)
        merged_run_property(run, first, PROPERTY_NOTE, "%s", unmatched);
    free(unmatched);
    if (unreadable > 0)
        merged_run_property(run, first, PROPERTY_NOTE,
                            "the spools of %zu processes are too damaged to read", unreadable);
    merged_run_property(run, NULL, PROPERTY_FORMAT,
                        totals_index_is_needed(run) ? FORMAT_SUMMED : FORMAT_WHOLE);
    merged_run_property(run, NULL, PROPERTY_COMPLETE, is_complete ? "true" : "false");
}
