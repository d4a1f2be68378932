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
    bool knows_kernel; /* the samples say what was in the kernel */
};

/* Adds the tables by function, line, module, rank and thread. Text shows the one that --by names,
 * which comes first and so is CSV's table too. Without --by it shows the first three, or none with
 * `has_other_view`. */
void add_flat_tables(const struct hotspots_report *hotspots, bool has_other_view);

void add_tree_tables(const struct hotspots_report *hotspots, bool is_bottom_up);

#endif
