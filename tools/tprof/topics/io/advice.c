#include "tools/tprof/topics/io/advice.h"

#include "tools/tprof/topics/io/analysis.h"

#include <math.h>
#include <string.h>

/* Fewer small requests or metadata calls than this, on all ranks together, get no advice. */
#define MANY_REQUESTS 100

static const struct io_result *io_of(const struct adviser *adviser)
{
    return trace_result(adviser->trace, &io_analysis);
}

static double small_ticks(const struct io_row *row)
{
    return (double)(row->totals.small_ticks[IO_READING] + row->totals.small_ticks[IO_WRITING]);
}

static double other_ticks(const struct io_row *row)
{
    return (double)io_ticks(&row->totals) - small_ticks(row);
}

static double metadata_ticks(const struct io_row *row)
{
    return (double)(row->totals.ticks[IO_OPENING] + row->totals.ticks[IO_OTHER]);
}

static struct io_key worst_caller(const struct adviser *adviser,
                                  double (*ticks_of)(const struct io_row *))
{
    struct io_groups callers =
        io_groups_make(&io_of(adviser)->entries, IO_BY_FILE | IO_BY_CALLER | IO_BY_CALL);
    struct io_key worst = {NONE, NONE, NONE, NONE, NONE};
    double most = -1;

    EACH (group, callers.list) {
        struct io_row row = io_group_row(&callers, group);

        if (ticks_of(&row) > most) {
            most = ticks_of(&row);
            worst = row.key;
        }
    }
    io_groups_free(&callers);
    return worst;
}

/* Points `advice` at the caller that spends most by `ticks_of`, and returns that place in words. */
static char *blame_caller(struct adviser *adviser, struct advice *advice,
                          double (*ticks_of)(const struct io_row *))
{
    const struct trace *trace = adviser->trace;
    struct io_key key = worst_caller(adviser, ticks_of);
    bool has_caller = key.caller != NONE && !is_root(&trace->functions.items[key.caller]);
    const char *site = trace_site_text(trace, key.site);

    advice->function = has_caller ? key.caller : key.call;
    advice->site = key.site;
    return xasprintf(
        "%s%s%s%s%s%s on %s", has_caller ? label_of(adviser, key.caller) : "",
        has_caller ? " > " : "", key.call != NONE ? label_of(adviser, key.call) : "I/O",
        site != NULL ? " (" : "", site != NULL ? basename(site) : "", site != NULL ? ")" : "",
        key.file != NONE ? trace->files.items[key.file].path : "no file");
}

/* The other processes mostly wait for the slowest one, so its time is what there is to gain. */
static double slowest_by(const struct adviser *adviser, double (*ticks_of)(const struct io_row *))
{
    double ticks = 0;

    EACH (row, io_of(adviser)->processes)
        ticks = fmax(ticks, ticks_of(row));
    return fmin(trace_seconds(adviser->trace, ticks), adviser->elapsed);
}

/* The remedy depends on whether most of the time goes to moving data or to many other calls. */
static void advise_on_slow_calls(struct adviser *adviser)
{
    const struct io_totals *all = &io_of(adviser)->all;
    double calls = (double)all->calls[IO_OPENING] + (double)all->calls[IO_OTHER];
    struct advice advice = {"file_io", "io", slowest_by(adviser, other_ticks), .rank = NONE};
    char *where;

    if (!is_worth_advice(adviser, advice.gain, MAJOR_SHARE))
        return;
    if (calls >= MANY_REQUESTS && slowest_by(adviser, metadata_ticks) > advice.gain / 2) {
        where = blame_caller(adviser, &advice, metadata_ticks);
        advice.kind = "file_metadata";
        advice.text = xasprintf("Many metadata calls: %s calls that open, examine or change files "
                                "without moving data, which cost most in %s. Use fewer files, keep "
                                "them open, and ask about each only once.",
                                in_words(UNIT_COUNT, calls).text, where);
    } else {
        where = blame_caller(adviser, &advice, other_ticks);
        advice.text = xasprintf("Slow file I/O, most of all in %s. Move less data, or use a faster "
                                "file system.",
                                where);
    }
    *ARRAY_ADD(adviser->list) = advice;
    free(where);
}

void advise_on_files(struct adviser *adviser)
{
    const struct io_totals *all = &io_of(adviser)->all;
    bool writes = all->small_ticks[IO_WRITING] >= all->small_ticks[IO_READING];
    double calls = (double)all->small_calls[writes ? IO_WRITING : IO_READING];
    double bytes = (double)all->small_bytes[writes ? IO_WRITING : IO_READING];
    struct advice small = {writes ? "tiny_writes" : "tiny_reads", "io",
                           slowest_by(adviser, small_ticks), .rank = NONE};

    if (calls >= MANY_REQUESTS && is_worth_advice(adviser, small.gain, MINOR_SHARE)) {
        char *where = blame_caller(adviser, &small, small_ticks);

        small.text = xasprintf("Many tiny %s: %s requests of %s on average, which cost most in %s. "
                               "Buffer them into larger ones.",
                               writes ? "writes" : "reads", in_words(UNIT_COUNT, calls).text,
                               in_words(UNIT_BYTES, bytes / calls).text, where);
        *ARRAY_ADD(adviser->list) = small;
        free(where);
    }
    advise_on_slow_calls(adviser);
}
