/* What a run ran on: its "set-up". It covers the ranks that the view selects. Results of earlier
 * releases and other tools' traces have none. */
#ifndef TPROF_DIAGNOSIS_INFO_SETUP_H
#define TPROF_DIAGNOSIS_INFO_SETUP_H
#include "tools/tprof/output/report.h"
#include "tools/tprof/reader/trace.h"

enum setup_aspect {
    SETUP_CPU,
    SETUP_MPI,
    SETUP_LAUNCHER,
    SETUP_COMPILERS,
    SETUP_FLAGS,
    SETUP_VARIABLES, /* each is NAME=value */
    SETUP_LIBRARIES, /* each is a path, whose symbolic links were followed during the run */
    SETUP_ASPECTS
};

typedef ARRAY(uint32_t) setup_holders;

struct setup {
    /* The values of each aspect that any rank has. An aspect that is not known has none. */
    struct intern values[SETUP_ASPECTS];
    /* For each value, the indexes of the processes that have it. */
    ARRAY(setup_holders) holders[SETUP_ASPECTS];
    /* The number of processes of which the aspect is known. */
    uint32_t known[SETUP_ASPECTS];
};

struct setup setup_read(const struct trace *trace);
void setup_free(struct setup *setup);

static inline uint32_t setup_count(const struct setup *setup, enum setup_aspect aspect)
{
    return intern_count(&setup->values[aspect]);
}

/* It is valid until setup_free. */
static inline const char *setup_value(const struct setup *setup, enum setup_aspect aspect,
                                      uint32_t index)
{
    return intern_key(&setup->values[aspect], index);
}

/* An aspect's name in a table. */
extern const char *const SETUP_TITLES[SETUP_ASPECTS];

/* Adds the facts and tables of tprof info. */
void report_setup(struct report *report, const struct trace *trace);

/* Adds the table `key`, whose rows have `what`, `before` and `after`: one for each difference
 * between the two set-ups. Text leaves it out if it is empty. An aspect that one run does not know
 * is not compared. The caller may change the titles of the table's columns. */
struct table *report_setup_differences(struct report *report, const char *key,
                                       const struct trace *before, const struct trace *after);

#endif
