/* tprof tree: the call tree, top-down or bottom-up. */
#include "common/base/sort.h"
#include "tools/tprof/cli/command.h"
#include "tools/tprof/output/cells.h"
#include "tools/tprof/topics/profile/calltree.h"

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
    bool bottom_up;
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

static void add_nodes(struct report *report, const struct tree_options *options, struct tree tree,
                      double percent)
{
    const struct trace *trace = options->trace;
    struct table *table = report_table(report, "nodes", NULL, NODE_COLUMNS);
    json_t *path = json_array();

    table->not_in_text = true;
    EACH (node, tree) {
        const struct function *function = &trace->functions.items[node->function];

        if (!is_shown(options, node, percent))
            continue;
        while (json_array_size(path) > node->depth)
            json_array_remove(path, json_array_size(path) - 1);
        json_array_append_new(path, cell_text(function->name));
        TABLE_ADD(table, json_copy(path), cell_count(node->total.calls),
                  cell_ticks(trace, (double)node->total.exclusive),
                  cell_ticks(trace, (double)node->total.inclusive),
                  json_boolean(function->throttled));
    }
    json_decref(path);
}

static void add_text(struct report *report, const struct tree_options *options, struct tree tree,
                     double percent)
{
    const struct trace *trace = options->trace;
    struct table *table = report_table(report, NULL,
                                       options->bottom_up ? "Functions and, below each, its callers"
                                                          : "Call tree, summed over all threads",
                                       TEXT_COLUMNS);
    size_t hidden = 0;

    table->if_empty = "No function was called in this view.";
    EACH (node, tree) {
        int indent = node->depth < MAX_INDENT ? (int)node->depth : MAX_INDENT;

        hidden += is_shown(options, node, 0) && !is_shown(options, node, percent);
        if (is_shown(options, node, percent))
            TABLE_ADD(
                table, cell_number(share_of(options, node)),
                cell_ticks(trace, (double)node->total.inclusive),
                cell_ticks(trace, (double)node->total.exclusive), cell_count(node->total.calls),
                cell_format("%*s%s", 2 * indent, "", trace->functions.items[node->function].label));
    }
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

static int report_tree(const struct call *call, struct trace *trace, struct report *report)
{
    const struct calltree *calltree = trace_result(trace, &calltree_analysis);
    struct tree_options options = {trace, call_option(call, "bottom-up") != NULL,
                                   call_number(call, "depth", 0), 0};
    struct tree tree =
        options.bottom_up ? tree_bottom_up(calltree, trace) : tree_top_down(calltree, trace);
    bool all = tree.count <= SMALL_TREE || call_number(call, "top", -1) == 0;

    if (options.max_depth == 0)
        options.max_depth = NONE;
    options.total = time_of_threads(calltree, trace);
    add_nodes(report, &options, tree, call_number(call, "min", 0));
    add_text(report, &options, tree, call_number(call, "min", all ? 0 : SMALL_PERCENT));
    if (tree.is_cut)
        report_note(report, "The tree is too large to show the most distant callers.");
    free(tree.items);
    return STATUS_OK;
}

static const struct command tree = {
    .name = "tree",
    .summary = "which function was called from where",
    .description = "Prints the call tree, summed over all threads and ranks, with the calls that "
                   "take longest first.\n"
                   "Bottom-up, each function is a root, and below it are its callers, each with "
                   "the calls and time that the root has when it is called that way.",
    .options =
        (const struct command_option[]){
            {"bottom-up", 'b', NULL, "list callers below functions"},
            {"depth", 0, "N", "only the first N levels"},
            {"min", 0, "PERCENT",
             "leave out paths with less of the time; the default is 0.5 for a large tree in text"},
            {0}},
    .analysis = &calltree_analysis,
    .report = report_tree};
REGISTER_COMMAND(tree);
