/* What devices add to the snapshot and the page. */
#include "tools/tprof/topics/topic.h"
#include "tools/tprof/topics/gpu/advice.h"
#include "tools/tprof/topics/gpu/devices.h"

static char *longest_kernel(const struct device_activity *activity)
{
    EACH (work, activity->works)
        if (work->kind == WORK_KERNEL)
            return xasprintf("most in %s", work->name);
    return NULL;
}

static char *bytes_moved(const struct device_activity *activity)
{
    double bytes[WORK_KINDS] = {0};

    EACH (work, activity->works)
        bytes[work->kind] += (double)work->bytes;
    return xasprintf("in all %s to devices, %s to the host",
                     in_words(UNIT_BYTES, bytes[WORK_TO_DEVICE]).text,
                     in_words(UNIT_BYTES, bytes[WORK_TO_HOST]).text);
}

static void add_fact(struct report *report, const char *key, const char *title, double seconds,
                     char *remark)
{
    report_fact(report, key, title, UNIT_SECONDS, cell_number(seconds), remark);
    free(remark);
}

static void add_times(const struct snapshot *snapshot)
{
    struct report *report = snapshot->report;
    struct trace *trace = snapshot->trace;
    const struct device_activity *activity = trace_result(trace, &devices_analysis);
    struct device_totals totals = device_totals(activity, trace);

    if (totals.devices == 0)
        return;
    add_fact(report, "gpu.kernel_s", "Device: kernels", totals.kernels, longest_kernel(activity));
    add_fact(report, "gpu.transfer_s", "Device: transfers", totals.transfers,
             bytes_moved(activity));
    add_fact(report, "gpu.idle_s", "Device: idle", totals.idle,
             xasprintf("%s%s of the time from its first command to its last",
                       totals.is_idle_estimated ? "an estimated " : "",
                       in_words(UNIT_FRACTION, totals.idle / (totals.idle + totals.busy)).text));
}

const struct topic gpu_topic = {
    .analysis = &devices_analysis,
    .snapshot = {[SNAPSHOT_TIME] = add_times},
    .advise = advise_on_devices,
    .page_reports = {{"gpu", .main_table = "calls"}},
};
