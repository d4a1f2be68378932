/* tprof gpu: kernels, transfers and idle time. */
#include "tools/tprof/cli/command.h"

#include "common/base/sort.h"
#include "common/format/devices.h"
#include "tools/tprof/output/cells.h"
#include "tools/tprof/topics/gpu/devices.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static json_t *size_cell(const uint64_t *sizes, const char *otherwise)
{
    char text[DIMENSIONS * 21 + 1];
    size_t used = 0;

    for (int i = 0; i < DIMENSIONS && sizes[i] != 0; i++)
        used += (size_t)snprintf(text + used, sizeof text - used, "x%" PRIu64, sizes[i]);
    return cell_text(used > 0 ? text + 1 : otherwise);
}

static json_t *group_cell(const struct shape *shape)
{
    return size_cell(shape->local, shape->global[0] != 0 ? "auto" : NULL);
}

static json_t *bytes_cell(const struct work *work)
{
    return work->has_bytes ? cell_count(work->bytes) : cell_number(NAN);
}

static json_t *rate_cell(const struct trace *trace, const struct work *work)
{
    return cell_number(work->has_bytes && work->sized_ticks > 0
                           ? (double)work->bytes / trace_seconds(trace, (double)work->sized_ticks)
                           : NAN);
}

static void add_kernels(struct report *report, const struct trace *trace,
                        const struct device_activity *activity)
{
    static const struct column COLUMNS[] = {
        {"name", "Kernel", UNIT_TEXT},           {"time_s", "Time", UNIT_SECONDS},
        {"share", "Share", UNIT_FRACTION},       {"calls", "Calls", UNIT_COUNT},
        {"mean_s", "Mean", UNIT_SECONDS},        {"min_s", NULL, UNIT_SECONDS},
        {"max_s", "Max", UNIT_SECONDS},          {"work_items", NULL, UNIT_COUNT},
        {"global_size", "Work size", UNIT_TEXT}, {"local_size", "Group", UNIT_TEXT},
        {"shapes", "Sizes", UNIT_COUNT},         {0}};
    struct table *table = report_table(report, "kernels", "Kernels, on all devices", COLUMNS);
    double total = 0;

    table->name_last = true;
    table->text_rows = 30;
    EACH (work, activity->works)
        total += work->kind == WORK_KERNEL ? (double)work->ticks : 0;
    EACH (work, activity->works) {
        double ticks = (double)work->ticks, calls = work->calls > 0 ? (double)work->calls : NAN;

        if (work->kind == WORK_KERNEL)
            TABLE_ADD(table, cell_text(work->name), cell_ticks(trace, ticks),
                      cell_number(ticks / total), cell_count(work->calls),
                      cell_ticks(trace, ticks / calls),
                      cell_ticks(trace, work->calls > 0 ? (double)work->shortest : NAN),
                      cell_ticks(trace, (double)work->longest),
                      cell_number(work->items > 0 ? work->items : NAN),
                      size_cell(work->shape.global, NULL), group_cell(&work->shape),
                      cell_count(work->shapes));
    }
}

static void add_sizes(struct report *report, const struct trace *trace,
                      const struct device_activity *activity)
{
    static const struct column COLUMNS[] = {{"name", "Kernel", UNIT_TEXT},
                                            {"time_s", "Time", UNIT_SECONDS},
                                            {"calls", "Calls", UNIT_COUNT},
                                            {"mean_s", "Mean", UNIT_SECONDS},
                                            {"global_size", "Work size", UNIT_TEXT},
                                            {"local_size", "Group", UNIT_TEXT},
                                            {0}};
    struct table *table = report_table(report, "sizes", "Kernels by work size", COLUMNS);

    table->name_last = true;
    table->text_rows = 30;
    EACH (work, activity->by_shape)
        TABLE_ADD(table, cell_text(work->name), cell_ticks(trace, (double)work->ticks),
                  cell_count(work->calls),
                  cell_ticks(trace, (double)work->ticks / (double)work->calls),
                  size_cell(work->shape.global, NULL), group_cell(&work->shape));
}

static struct table *memory_table(struct report *report, const char *key, const char *title,
                                  struct column first)
{
    return report_table(report, key, title,
                        (const struct column[]){first,
                                                {"bytes", "Bytes", UNIT_BYTES},
                                                {"calls", "Calls", UNIT_COUNT},
                                                {"time_s", "Time", UNIT_SECONDS},
                                                {"bytes_per_s", "Bandwidth", UNIT_RATE},
                                                {0}});
}

static void add_memory_row(struct table *table, const struct trace *trace, const char *name,
                           const struct work *work)
{
    bool is_timed = work->kind != WORK_UNTIMED;

    TABLE_ADD(table, cell_text(name), bytes_cell(work), cell_count(work->calls),
              cell_ticks(trace, is_timed ? (double)work->ticks : NAN),
              is_timed ? rate_cell(trace, work) : cell_number(NAN));
}

static void add_transfers(struct report *report, const struct trace *trace,
                          const struct device_activity *activity)
{
    struct table *table = memory_table(report, "transfers", "Transfers",
                                       (struct column){"direction", "Direction", UNIT_TEXT});

    for (enum work_kind kind = WORK_TO_DEVICE; kind <= WORK_TO_HOST; kind++)
        EACH (work, activity->works)
            if (work->kind == kind)
                add_memory_row(table, trace, kind == WORK_TO_DEVICE ? "to_device" : "to_host",
                               work);
    table = memory_table(report, "other", "Other work on memory",
                         (struct column){"name", "Operation", UNIT_TEXT});
    EACH (work, activity->works)
        if (work->kind == WORK_OTHER || work->kind == WORK_UNTIMED)
            add_memory_row(table, trace, work->name, work);
}

static void add_devices(struct report *report, const struct trace *trace,
                        const struct device_activity *activity)
{
    static const struct column COLUMNS[] = {
        {"name", "Device", UNIT_TEXT},          {"rank", "Rank", UNIT_ID},
        {"queues", NULL, UNIT_COUNT},           {"commands", "Commands", UNIT_COUNT},
        {"busy_s", "Busy", UNIT_SECONDS},       {"idle_s", "Idle", UNIT_SECONDS},
        {"idle_share", "Share", UNIT_FRACTION}, {"longest_idle_s", "Longest", UNIT_SECONDS},
        {"unused_s", "Unused", UNIT_SECONDS},   {0}};
    struct table *table = report_table(
        report, "devices", "Devices: idle between commands, unused before and after", COLUMNS);

    table->name_last = true;
    table->text_rows = 16;
    table->if_empty = activity->works.count > 0
                          ? "No kernel or transfer was recorded."
                          : "No OpenCL call was recorded. That takes tracerun --collect gpu.";
    EACH (use, activity->devices)
        TABLE_ADD(table, cell_text(use->name), cell_id(trace->processes.items[use->process].rank),
                  cell_count(use->locations), cell_count(use->commands),
                  cell_ticks(trace, (double)use->busy), cell_ticks(trace, (double)use->idle),
                  cell_number((double)use->idle / (double)(use->idle + use->busy)),
                  cell_ticks(trace, (double)use->longest_idle),
                  cell_ticks(trace, (double)use->unused));
}

static void add_calls(struct report *report, const struct trace *trace,
                      const struct device_activity *activity)
{
    static const struct column COLUMNS[] = {{"name", "Call", UNIT_TEXT},
                                            {"time_s", "Time", UNIT_SECONDS},
                                            {"calls", "Calls", UNIT_COUNT},
                                            {0}};
    struct table *table = report_table(report, "calls", "Calls on the host", COLUMNS);

    table->name_last = true;
    table->text_rows = 8;
    EACH (work, activity->works)
        if (work->kind == WORK_CALL)
            TABLE_ADD(table, cell_text(work->name), cell_ticks(trace, (double)work->ticks),
                      cell_count(work->calls));
}

/* The sum of a property that each process sets as it ends. It is NAN if a process that used a
 * device died before that. */
static double count_missing(const struct trace *trace, const char *name)
{
    double sum = 0;

    EACH (process, trace->processes) {
        double count = trace->locations.items[process->end - 1].kind == LOCATION_DEVICE ? NAN : 0;

        EACH (property, process->properties)
            if (strcmp(property->name, name) == 0)
                count = (double)strtoull(property->text, NULL, 10);
        sum += process->selected ? count : 0;
    }
    return sum;
}

static void add_missing(struct report *report, const struct trace *trace, const char *key,
                        const char *property, const char *why)
{
    double count = count_missing(trace, property);

    report_set(report, key, isnan(count) ? json_null() : cell_count((uint64_t)count));
    if (count > 0)
        report_note(report, "Commands that are left out because %s: %s.", why,
                    in_words(UNIT_COUNT, count).text);
}

static void note_estimates(struct report *report, const struct device_activity *activity)
{
    bool has_busy = false, has_longest = false;

    EACH (use, activity->devices) {
        has_busy |= use->is_busy_estimated;
        has_longest |= use->is_longest_estimated;
    }
    if (has_busy || has_longest) {
        report_mark_estimated(report);
        report_note(report, "%s from totals. --detail all gives the exact figures.",
                    has_busy ? "Busy and idle times are estimates"
                             : "The longest idle time is an estimate");
    }
    if (activity->has_other_sizes)
        report_note(
            report,
            "A queue's totals keep the first %d work sizes apart. The others count as one size, "
            "which is n/a.",
            DEVICE_MAX_SIZES);
}

static int report_gpu(const struct call *call, struct trace *trace, struct report *report)
{
    const struct device_activity *activity = trace_result(trace, &devices_analysis);

    add_kernels(report, trace, activity);
    if (call_option(call, "by-size") != NULL)
        add_sizes(report, trace, activity);
    add_transfers(report, trace, activity);
    add_devices(report, trace, activity);
    add_calls(report, trace, activity);
    note_estimates(report, activity);
    add_missing(report, trace, "unfinished", PROPERTY_DEVICE_UNFINISHED,
                "they had not ended when the program did");
    add_missing(report, trace, "untimed", PROPERTY_DEVICE_UNTIMED,
                "they failed, or the runtime gave no times for them");
    return STATUS_OK;
}

static const struct command gpu = {
    .name = "gpu",
    .summary = "which kernels and copies ran, and how long the device stood idle",
    .description =
        "Prints the OpenCL kernels and transfers of a run under tracerun --collect gpu, with the "
        "times that the device measured. A kernel that ran with several work sizes shows the one "
        "that took the most time.\n"
        "A device is busy while at least one command of the process runs on it, and idle in the "
        "gaps between its first command and its last. The rest of the process's life is unused.",
    .options =
        (const struct command_option[]){
            {"by-size", 0, NULL, "add a table with a row for each kernel and work size"}, {0}},
    .analysis = &devices_analysis,
    .report = report_gpu};
REGISTER_COMMAND(gpu);
