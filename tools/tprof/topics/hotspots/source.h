/* A function's source, with the time of each line. */
#ifndef TPROF_TOPICS_HOTSPOTS_SOURCE_H
#define TPROF_TOPICS_HOTSPOTS_SOURCE_H
#include "tools/tprof/output/report.h"
#include "tools/tprof/topics/profile/sampled/stacks.h"

struct annotator {
    const struct stacks *stacks;
    bool folds_inlined;
    const char *folder; /* where to look for the files first, or NULL */
    struct report *report;
    struct table *table; /* all lines, for CSV */
    json_t *sources;
};

/* Adds the empty `sources` to the report. Fill in the other members first. */
void annotator_begin(struct annotator *annotator);

/* False, with nothing added, if the routine has no line numbers. */
bool annotate(const struct annotator *annotator, const struct routine *routine);

#endif
