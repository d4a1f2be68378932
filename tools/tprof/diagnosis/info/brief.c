#include "tools/tprof/diagnosis/info/brief.h"

#include "tools/tprof/output/parts.h"

#include <math.h>

/* A part of the time that is smaller is left out. */
#define LEAST_SHARE 0.005

struct figure {
    const char *key, *name;
};

static double number_of(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);

    return json_is_number(value) ? json_number_value(value) : NAN;
}

/* Adds a line, and gives JSON the snapshot's own value of `key`. */
static void add_line(struct report *report, const json_t *snapshot, const char *key,
                     const char *title, json_t *items)
{
    char *text = join_cells(items, ", ");

    report_fact(report, NULL, title, UNIT_TEXT, cell_text(*text != '\0' ? text : NULL), NULL);
    report_set(report, key, json_incref(json_object_get(snapshot, key) ?: json_null()));
    free(text);
    json_decref(items);
}

static void add_elapsed(struct report *report, const json_t *snapshot)
{
    static const struct figure COUNTS[] = {
        {"rank_count", "rank"}, {"thread_count", "thread"}, {"host_count", "host"}};
    json_t *items = json_array();

    json_array_append_new(items,
                          cell_text(in_words(UNIT_SECONDS, number_of(snapshot, "elapsed_s")).text));
    for (size_t i = 0; i < COUNT_OF(COUNTS); i++) {
        uint32_t count = (uint32_t)fmax(0, number_of(snapshot, COUNTS[i].key));

        json_array_append_new(items, cell_format("%u %s%s", count, COUNTS[i].name, plural(count)));
    }
    add_line(report, snapshot, "elapsed_s", "Elapsed", items);
}

/* Without samples, only the time in recorded calls is known, as a share of the elapsed time. */
static void add_time_split(struct report *report, const json_t *snapshot)
{
    static const struct figure PARTS[] = {
        {"compute_s", "computing"},      {"kernel_s", "kernel"}, {"mpi_s", "MPI"},
        {"openmp_s", "OpenMP"},          {"io_s", "file I/O"},   {"asleep_s", "asleep"},
        {"starved_s", "kept off a CPU"}, {"paused_s", "paused"}};
    const json_t *split = json_object_get(snapshot, "time_split");
    bool is_sampled = !isnan(number_of(split, "compute_s"));
    json_t *items = json_array();
    double sum = 0;

    for (size_t i = 0; i < COUNT_OF(PARTS); i++)
        sum += fmax(0, number_of(split, PARTS[i].key));

    double whole = is_sampled ? sum : number_of(snapshot, "elapsed_s");

    for (size_t i = 0; i < COUNT_OF(PARTS); i++) {
        double share = number_of(split, PARTS[i].key) / whole;

        if (share >= LEAST_SHARE)
            json_array_append_new(items, cell_format("%s %.0f%%", PARTS[i].name, 100 * share));
    }
    if (1 - sum / whole >= LEAST_SHARE)
        json_array_append_new(items, cell_format("outside recorded MPI, OpenMP and I/O %.0f%%",
                                                 100 * (1 - sum / whole)));
    add_line(report, snapshot, "time_split", is_sampled ? "Time (estimated)" : "Time", items);
}

static void add_efficiency(struct report *report, const json_t *snapshot)
{
    static const struct figure PARTS[] = {{"parallel", "parallel"},
                                          {"load_balance", "load balance"},
                                          {"communication", "communication"}};
    const json_t *efficiency = json_object_get(snapshot, "efficiency");
    json_t *items = json_array();

    for (size_t i = 0; i < COUNT_OF(PARTS); i++)
        if (!isnan(number_of(efficiency, PARTS[i].key)))
            json_array_append_new(
                items,
                cell_format("%s %s", PARTS[i].name,
                            in_words(UNIT_FRACTION, number_of(efficiency, PARTS[i].key)).text));
    add_line(report, snapshot, "efficiency", "Efficiency", items);
}

static void add_advice(struct report *report, const json_t *snapshot)
{
    json_t *advice = json_object_get(snapshot, "advice"), *first = json_array_get(advice, 0);
    const char *verdict = json_string_value(json_object_get(snapshot, "verdict"));
    const char *text = json_string_value(json_object_get(first, "text"));
    double gain = number_of(first, "gain_s");

    report_set(report, "advice", first != NULL ? json_pack("[O]", first) : json_array());
    if (text == NULL)
        report_paragraph(report, "  %s", verdict ?: "There is no advice.");
    else if (isnan(gain))
        report_paragraph(report, "  First advice: %s", text);
    else
        report_paragraph(report, "  First advice: %s Could gain %s.", text,
                         in_words(UNIT_SECONDS, gain).text);
}

int report_brief(struct trace *trace, struct report *report)
{
    json_t *snapshot = command_json("snapshot", trace, NULL);

    if (snapshot == NULL)
        return STATUS_BAD_RESULT;
    add_elapsed(report, snapshot);
    add_time_split(report, snapshot);
    add_efficiency(report, snapshot);
    add_advice(report, snapshot);
    json_decref(snapshot);
    return STATUS_OK;
}
