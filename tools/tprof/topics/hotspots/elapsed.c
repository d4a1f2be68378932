#include "tools/tprof/topics/hotspots/elapsed.h"

#include "tools/tprof/reader/gaps.h"
#include "tools/tprof/topics/profile/sampled/time_split.h"

#include <math.h>

#define NOTEWORTHY_SHARE 0.1
#define LEAST_SECONDS 0.1

static const struct {
    enum time_part part;
    const char *key, *title;
} LINES[] = {{PART_COMPUTE, "compute", "Computing"},
             {PART_KERNEL, "kernel", "In the kernel"},
             {PART_MPI, "mpi", "In MPI"},
             {PART_OPENMP, "openmp", "In OpenMP"},
             {PART_IO, "io", "In file I/O"},
             {PART_ASLEEP, "asleep", "Asleep"},
             {PART_STARVED, "starved", "Kept off a CPU"},
             {PART_PAUSED, "paused", "Paused"}};

/* The parts that have time, as a whole that can be drawn. Without samples, one part is the rest. */
static void add_parts(struct report *report, const struct time_split *split)
{
    static const struct column COLUMNS[] = {
        {"part", NULL, UNIT_TEXT},      {"title", NULL, UNIT_TEXT},
        {"time_s", NULL, UNIT_SECONDS}, {"share", NULL, UNIT_FRACTION},
        {"estimated", NULL, UNIT_FLAG}, {0}};
    struct table *table = report_table(report, "time_parts", NULL, COLUMNS);

    table->not_in_text = true;
    if (isnan(split->parts[PART_COMPUTE]) && split->life > 0) {
        double rest = split->life;

        for (int part = PART_MPI; part < TIME_PARTS; part++)
            rest -= fmax(0, split->parts[part]);
        TABLE_ADD(table, cell_text("other"),
                  cell_text(isnan(split->parts[PART_MPI]) ? "In the program and in MPI"
                                                          : "In the program"),
                  cell_number(fmax(0, rest)), cell_number(fmax(0, rest) / split->life),
                  json_false());
    }
    for (size_t i = 0; i < COUNT_OF(LINES); i++) {
        double seconds = split->parts[LINES[i].part];

        if (seconds > 0)
            TABLE_ADD(table, cell_text(LINES[i].key), cell_text(LINES[i].title),
                      cell_number(seconds), cell_number(seconds / split->life),
                      json_boolean(LINES[i].part < PART_PAUSED));
    }
}

void snapshot_time_split(const struct snapshot *snapshot)
{
    struct time_split split = time_split_of(snapshot->trace);
    bool is_sampled = !isnan(split.parts[PART_COMPUTE]);

    if (is_sampled)
        report_heading(snapshot->report, "How the life of a rank's main thread divides");
    for (size_t i = 0; i < COUNT_OF(LINES); i++) {
        double seconds = split.parts[LINES[i].part];
        bool is_shown = is_sampled && (LINES[i].part != PART_PAUSED || seconds > 0);
        char *key = xasprintf("time_split.%s_s", LINES[i].key);

        snapshot_add(snapshot, key, is_shown ? LINES[i].title : NULL, UNIT_SECONDS, seconds,
                     "%6s%s", in_words(UNIT_FRACTION, seconds / split.life).text,
                     LINES[i].part < PART_PAUSED ? " (estimated)" : "");
        free(key);
    }
    add_parts(snapshot->report, &split);
    if (is_sampled && split.unsampled > NOTEWORTHY_SHARE * split.life)
        report_note(snapshot->report,
                    "No sample stands for %s of a main thread's time. That counts as computing as "
                    "far as the thread used a processor, and else as asleep.",
                    in_words(UNIT_SECONDS, split.unsampled).text);
}

/* The sampled time in one state on the ranks' main threads. */
struct lost_time {
    enum samples_state state;
    double seconds;    /* of the mean rank */
    uint32_t function; /* that has most of it */
};

static struct lost_time lost_time(const struct adviser *adviser, const struct profile *profile,
                                  const struct sampled_profile *sampled, enum samples_state state)
{
    const struct trace *trace = adviser->trace;
    double *seconds = xcalloc(trace->functions.count, sizeof *seconds);
    struct lost_time lost = {state, 0, NONE};

    for (size_t i = 0; i < profile->threads.count; i++) {
        const struct location *location =
            &trace->locations.items[profile->threads.items[i].location];

        if (location->thread > 0 || !is_selected_rank(&trace->processes.items[location->process]))
            continue;
        EACH (row, sampled->threads[i]) {
            lost.seconds += row->states[state] / adviser->ranks;
            seconds[row->function] += row->states[state];
            if (lost.function == NONE || seconds[row->function] > seconds[lost.function])
                lost.function = row->function;
        }
    }
    free(seconds);
    return lost;
}

static void advise(struct adviser *adviser, struct lost_time lost, const char *kind,
                   const char *finding, const char *remedy)
{
    /* Starting a program takes some time in the kernel. */
    if (lost.seconds < LEAST_SECONDS || !is_worth_advice(adviser, lost.seconds, MAJOR_SHARE))
        return;
    *ARRAY_ADD(adviser->list) = (struct advice){
        .kind = kind,
        .command = "summary",
        .gain = lost.seconds,
        .function = lost.function,
        .site = NONE,
        .rank = NONE,
        .text = xasprintf("%s for about %s, most of all in %s. %s", finding,
                          in_words(UNIT_SECONDS, lost.seconds).text,
                          adviser->trace->functions.items[lost.function].name, remedy),
        .rests_on_waiting = lost.state == SAMPLES_ASLEEP};
}

void advise_on_lost_time(struct adviser *adviser)
{
    /* The time may then be that of the communication, or of a shell that waits for the program. */
    if (gaps_of_ranks(adviser->trace) & GAP_MPI_UNSEEN)
        return;

    const struct profile *profile = trace_result(adviser->trace, &profile_analysis);
    struct sampled_profile sampled = sampled_profile(adviser->trace, profile);

    advise(adviser, lost_time(adviser, profile, &sampled, SAMPLES_IN_KERNEL), "kernel_time",
           "Kernel time: page faults and system calls keep the program",
           "Keep large arrays instead of allocating them anew, and make fewer system calls.");
    advise(adviser, lost_time(adviser, profile, &sampled, SAMPLES_ASLEEP), ADVICE_ASLEEP,
           "Asleep: outside MPI and file I/O, the program waits without computing",
           "See whether that wait is needed.");
    sampled_profile_free(&sampled);
}
