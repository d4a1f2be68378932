/* Adding lines to the report of tprof snapshot. */
#ifndef TPROF_TOPICS_SNAPSHOT_H
#define TPROF_TOPICS_SNAPSHOT_H
#include "tools/tprof/output/report.h"
#include "tools/tprof/topics/mean_and_max.h"

/* The places in the snapshot where topics add their lines. */
enum snapshot_section {
    SNAPSHOT_TIME,       /* under "Time", after the time in MPI */
    SNAPSHOT_SPLIT,      /* after the efficiencies, under a heading of the topic's own */
    SNAPSHOT_RESOURCES,  /* first under "Resources" */
    SNAPSHOT_PROCESSORS, /* under "Resources", after the use and binding of CPUs */
    SNAPSHOT_TABLES,     /* before the advice */
    SNAPSHOT_SECTIONS
};

struct snapshot {
    struct report *report;
    struct trace *trace;
    uint32_t ranks;   /* the number that the view selects */
    double elapsed;   /* seconds */
    double file_wait; /* seconds that the mean rank waits for others in MPI's calls on files */
};

/* Each of these adds a fact, as report_fact does. A value that was not measured is NAN. */

/* Text shows a remark after the value, unless the value is NAN. */
void snapshot_add(const struct snapshot *snapshot, const char *key, const char *title,
                  enum unit unit, double value, const char *remark_format, ...)
    __attribute__((format(printf, 6, 7)));

/* A fact that JSON and CSV have, and text leaves out. */
void snapshot_add_hidden(const struct snapshot *snapshot, const char *key, enum unit unit,
                         double value);

/* A time, whose remark is its share of the elapsed time and then `more`. */
void snapshot_add_time(const struct snapshot *snapshot, const char *key, const char *title,
                       double seconds, const char *more);

/* Adds KEY.mean_bytes, KEY.max_bytes and KEY.max_rank or KEY.max_host, as one line of text that
 * ends with `more`. */
void snapshot_add_bytes(const struct snapshot *snapshot, const char *key, const char *title,
                        struct mean_and_max figure, bool of_hosts, const char *more);

#endif
