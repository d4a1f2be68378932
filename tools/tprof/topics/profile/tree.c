/* tprof tree: the call tree, top-down or bottom-up. */
#include "common/base/sort.h"
#include "tools/tprof/cli/command.h"
#include "tools/tprof/output/cells.h"
#include "tools/tprof/topics/profile/sampled/merged.h"

#include <string.h>

/* Text shows a larger tree without the nodes that have less than this share of the time. */
#define SMALL_TREE 100
#define SMALL_PERCENT 0.5
#define MAX_INDENT 40

static const struct column NODE_COLUMNS[] = {
    {"path", NULL, UNIT_PATH},           {"calls", NULL, UNIT_COUNT},
    {"exclusive_s", NULL, UNIT_SECONDS}, {"inclusive_s", NULL, UNIT_SECONDS},
    {"throttled", NULL, UNIT_FLAG},      {0}};

static const struct column TEXT_COLUMNS[] = {
    {NULL, "Share", UNIT_FRACTION},    {NULL, "Inclusive", UNIT_SECONDS},
    {NULL, "Exclusive", UNIT_SECONDS}, {NULL, "Calls", UNIT_COUNT},
    {NULL, "Function", UNIT_TEXT},     {0}};

struct tree_options {
    const struct trace *trace;
    bool bottom_up, has_samples;
    double max_depth, total;
};

static double share_of(const struct tree_options *options, const struct tree_node *node)
{
    return (double)(options->bottom_up ? node->total.exclusive : node->total.inclusive) /
           options->total;
}

static bool is_shown(const struct tree_options *options, const struct tree_node *node,
                     double percent)
{
    return node->depth < options->max_depth && !(100 * share_of(options, node) < percent);
}

static json_t *calls_of(const struct tree_node *node)
{
    return node->total.is_recorded && !node->total.shares_calls ? cell_count(node->total.calls)
                                                                : json_null();
}

static void add_nodes(struct report *report, const struct tree_options *options, struct tree tree,
                      double percent, bool is_merged)
{
    const struct trace *trace = options->trace;
    struct table *table = report_table(report, is_merged ? "merged" : "nodes", NULL, NODE_COLUMNS);
    json_t *path = json_array();

    table->not_in_text = true;
    if (is_merged) {
        table_add_column(table, (struct column){"sampled", NULL, UNIT_FLAG});
        table_add_column(table, (struct column){"estimated", NULL, UNIT_FLAG});
    }
    table_add_column(table, (struct column){"share", NULL, UNIT_FRACTION});
    EACH (node, tree) {
        const struct function *function = &trace->functions.items[node->function];

        if (!is_shown(options, node, percent))
            continue;
        while (json_array_size(path) > node->depth)
            json_array_remove(path, json_array_size(path) - 1);
        json_array_append_new(path, cell_text(function->name));

        /* The flags need no freeing, so the share may take the place of the last two. */
        json_t *cells[] = {json_copy(path),
                           is_merged ? calls_of(node) : cell_count(node->total.calls),
                           cell_ticks(trace, (double)node->total.exclusive),
                           cell_ticks(trace, (double)node->total.inclusive),
                           json_boolean(function->throttled),
                           json_boolean(!node->total.is_recorded),
                           json_boolean(node->total.is_estimated || !node->total.is_recorded),
                           NULL};

        cells[table->columns.count - 1] = cell_number(share_of(options, node));
        table_add(table, cells, table->columns.count);
    }
    json_decref(path);
}

static json_t *label_of(const struct tree_options *options, const struct tree_node *node)
{
    const struct function *function = &options->trace->functions.items[node->function];
    int indent = 2 * (node->depth < MAX_INDENT ? (int)node->depth : MAX_INDENT);

    /* Bottom-up, only a root says whether it is sampled. */
    if (options->has_samples && !node->total.is_recorded &&
        (!options->bottom_up || node->depth == 0))
        return cell_label(indent, function->name, " [SAMPLE]");
    return cell_format("%*s%s%s", indent, "", function->label,
                       node->total.is_estimated ? " [estimated]" : "");
}

static size_t count_left_out(const struct tree_options *options, struct tree tree, double percent)
{
    size_t count = 0;

    EACH (node, tree)
        count += is_shown(options, node, 0) && !is_shown(options, node, percent);
    return count;
}

static void add_text(struct report *report, const struct tree_options *options, struct tree tree,
                     double percent)
{
    const struct trace *trace = options->trace;
    struct table *table = report_table(report, NULL,
                                       options->bottom_up ? "Functions and, below each, its callers"
                                                          : "Call tree, summed over all threads",
                                       TEXT_COLUMNS);
    size_t hidden = count_left_out(options, tree, percent);

    table->if_empty = "No function was called in this view.";
    EACH (node, tree)
        if (is_shown(options, node, percent))
            TABLE_ADD(table, cell_number(share_of(options, node)),
                      cell_ticks(trace, (double)node->total.inclusive),
                      cell_ticks(trace, (double)node->total.exclusive),
                      options->has_samples ? calls_of(node) : cell_count(node->total.calls),
                      label_of(options, node));
    if (hidden > 0)
        report_paragraph(report, "%s paths below %g%% are left out; --min 0 shows all.",
                         in_words(UNIT_COUNT, (double)hidden).text, percent);
}

/* What runs on a device has roots of its own, and overlaps the threads' time. */
static double time_of_threads(const struct calltree *calltree, const struct trace *trace)
{
    double ticks = 0;

    for (uint32_t id = 0; id < calltree->paths.count; id++) {
        struct path path = trace_path(trace, id);

        if (path.parent == NONE &&
            strcmp(function_kind(&trace->functions.items[path.function]), "gpu") != 0)
            ticks += (double)calltree->paths.items[id].inclusive;
    }
    return ticks;
}

/* The caller frees the items. */
static struct tree lay_out(struct report *report, struct tree_options *options,
                           const struct calltree *calltree)
{
    struct tree tree = options->bottom_up
                           ? tree_bottom_up(calltree, options->trace, options->max_depth)
                           : tree_top_down(calltree, options->trace);

    options->total = time_of_threads(calltree, options->trace);
    if (tree.is_cut)
        report_note(report, "The tree is too large to show the most distant callers.");
    return tree;
}

static void show(const struct call *call, struct report *report, const struct tree_options *options,
                 struct tree tree)
{
    bool all = tree.count <= SMALL_TREE || call_number(call, "top", -1) == 0;

    add_text(report, options, tree, call_number(call, "min", all ? 0 : SMALL_PERCENT));
    if (options->has_samples)
        report_note(report, "Times marked [SAMPLE] are estimates from samples, which also say from "
                            "where the recorded calls were made.");
}

static int report_tree(const struct call *call, struct trace *trace, struct report *report)
{
    struct tree_options options = {trace, call_option(call, "bottom-up") != NULL,
                                   .max_depth = call_number(call, "depth", 0) ?: NONE};
    double min = call_number(call, "min", 0);
    const struct merged *merged =
        stacks_with_calls(trace) != NULL ? trace_result(trace, &merged_analysis) : NULL;
    struct tree tree = lay_out(report, &options, trace_result(trace, &calltree_analysis));
    bool shows_merged = merged != NULL && call_option(call, "no-samples") == NULL;

    add_nodes(report, &options, tree, min, false);
    if (!shows_merged)
        show(call, report, &options, tree);
    if (merged != NULL) {
        free(tree.items);
        tree = lay_out(report, &options, &merged->tree);
    }
    add_nodes(report, &options, tree, min, true);
    report_set(report, "left_out", cell_count(count_left_out(&options, tree, min)));
    options.has_samples = true;
    if (shows_merged)
        show(call, report, &options, tree);
    free(tree.items);
    return STATUS_OK;
}

static const struct command tree = {
    .name = "tree",
    .summary = "which function was called from where",
    .description = "Prints the call tree, summed over all threads and ranks, with the calls that "
                   "take longest first.\n"
                   "Bottom-up, each function is a root, and below it are its callers, each with "
                   "the calls and time that the root has when it is called that way.\n"
                   "Where the run was sampled, the program's own functions are in the same tree. "
                   "They are marked [SAMPLE], and have estimated times and no count of calls.",
    .options =
        (const struct command_option[]){
            {"bottom-up", 'b', NULL, "list callers below functions"},
            {"no-samples", 0, NULL, "print only the recorded calls"},
            {"depth", 0, "N", "only the first N levels"},
            {"min", 0, "PERCENT",
             "leave out paths with less of the time; the default is 0.5 for a large tree in text"},
            {0}},
    .analysis = &calltree_analysis,
    .report = report_tree};
REGISTER_COMMAND(tree);
