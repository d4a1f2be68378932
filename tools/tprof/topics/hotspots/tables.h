/* The tables of tprof hotspots. */
#ifndef TPROF_TOPICS_HOTSPOTS_TABLES_H
#define TPROF_TOPICS_HOTSPOTS_TABLES_H
#include "tools/tprof/cli/command.h"
#include "tools/tprof/topics/hotspots/flat.h"

struct hotspots_report {
    const struct call *call;
    struct trace *trace;
    struct report *report;
    const struct stacks *stacks;
    bool folds_inlined;
    hot_functions functions;
};

/* Text shows the one that --by names, or else the first three unless something else was asked for.
 * What it shows comes first, which makes it CSV's table too. */
void add_flat_tables(const struct hotspots_report *hotspots, bool has_other_view);

void add_tree_tables(const struct hotspots_report *hotspots, bool is_bottom_up);

#endif
