#include "tools/tprof/topics/snapshot.h"

#include "tools/tprof/reader/safe_text.h"

#include <math.h>
#include <stdlib.h>

void snapshot_add(const struct snapshot *snapshot, const char *key, const char *title,
                  enum unit unit, double value, const char *remark_format, ...)
{
    va_list arguments;

    va_start(arguments, remark_format);
    char *remark = safe_format(remark_format, arguments);
    va_end(arguments);

    bool is_whole = unit == UNIT_BYTES && value >= 0 && value < 0x1p63;

    report_fact(snapshot->report, key, title, unit,
                is_whole ? cell_count((uint64_t)value) : cell_number(value),
                isfinite(value) && *remark != '\0' ? remark : NULL);
    free(remark);
}

void snapshot_add_hidden(const struct snapshot *snapshot, const char *key, enum unit unit,
                         double value)
{
    snapshot_add(snapshot, key, NULL, unit, value, "%s", "");
}

void snapshot_add_time(const struct snapshot *snapshot, const char *key, const char *title,
                       double seconds, const char *more)
{
    snapshot_add(snapshot, key, title, UNIT_SECONDS, seconds, "%6s of elapsed%s",
                 in_words(UNIT_FRACTION, seconds / snapshot->elapsed).text, more);
}

void snapshot_add_bytes(const struct snapshot *snapshot, const char *key, const char *title,
                        struct mean_and_max figure, bool of_hosts, const char *more)
{
    char *mean = xasprintf("%s.mean_bytes", key), *max = xasprintf("%s.max_bytes", key);
    char *where = xasprintf("%s.max_%s", key, of_hosts ? "host" : "rank");
    const char *host =
        of_hosts && figure.where != NONE ? snapshot->trace->hosts.items[figure.where] : NULL;
    char *name = host != NULL ? xstrdup(host) : xasprintf("rank %u", figure.where);

    if (figure.max > 0)
        snapshot_add(snapshot, mean, title, UNIT_BYTES, figure.mean, "mean; at most %s, on %s%s",
                     in_words(UNIT_BYTES, figure.max).text, name, more);
    else
        snapshot_add(snapshot, mean, title, UNIT_BYTES, figure.mean, "%s", "");
    snapshot_add_hidden(snapshot, max, UNIT_BYTES, figure.max);
    report_fact(snapshot->report, where, NULL, UNIT_ID,
                of_hosts ? cell_text(host) : cell_id(figure.where), NULL);
    free(name);
    free(where);
    free(max);
    free(mean);
}
