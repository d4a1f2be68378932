/* The table of stacks, and its simplest form: the folded lines that flame graph tools read. */
#include "common/base/map.h"
#include "common/base/sort.h"
#include "tools/tprof/export/export.h"
#include "tools/tprof/topics/profile/sampled/merged.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static struct stack_table stacks_from_tree(const struct trace *trace,
                                           const struct calltree *calltree)
{
    struct tree tree = tree_top_down(calltree, trace);
    struct stack_table stacks = {0};
    uint32_t open[MAX_PATH_DEPTH + 1] = {0};

    EACH (node, tree) {
        const struct function *function = &trace->functions.items[node->function];
        struct export_node row = {node->depth > 0 ? open[node->depth - 1] : NONE,
                                  function->label,
                                  function->line > 0 ? function->file : "",
                                  function->line,
                                  node->total.calls,
                                  trace_seconds(trace, (double)node->total.exclusive)};

        /* Calls whose way is not known get no callers. */
        if (node->total.shares_calls && row.count > 0) {
            *ARRAY_ADD(stacks) =
                (struct export_node){NONE, row.name, row.file, row.line, row.count, 0};
            row.count = 0;
        }
        open[node->depth] = stacks.count;
        *ARRAY_ADD(stacks) = row;
    }
    free(tree.items);
    return stacks;
}

struct stack_table stacks_from_calls(struct trace *trace)
{
    return stacks_from_tree(trace, trace_result(trace, &calltree_analysis));
}

struct stack_table stacks_from_both(struct trace *trace)
{
    if (stacks_with_calls(trace) == NULL)
        return stacks_from_calls(trace);
    return stacks_from_tree(trace,
                            &((const struct merged *)trace_result(trace, &merged_analysis))->tree);
}

struct stack_table stacks_from_samples(struct trace *trace)
{
    const struct stacks *samples = stacks_of(trace, LIBRARIES_OPEN);
    struct stack_table stacks = {.is_sampled = samples != NULL};

    for (size_t i = 0; samples != NULL && i < samples->nodes.count; i++) {
        const struct stack_node *node = &samples->nodes.items[i];
        const struct routine *routine = &samples->routines.items[node->routine];
        struct site site = node->site != NONE ? samples->trace->sites.items[node->site]
                                              : (struct site){routine->file, routine->line};
        double count = samples->interval > 0 ? round(node->self / samples->interval) : 0;

        *ARRAY_ADD(stacks) = (struct export_node){node->parent,
                                                  routine->name,
                                                  site.line > 0 ? site.file : "",
                                                  site.line,
                                                  (uint64_t)fmin(count, 0x1p62),
                                                  node->self};
    }
    return stacks;
}

/* A line for each distinct path of names: samples have a node for each source line. */
struct folded {
    uint32_t parent;
    const char *name;
    double seconds;
};

/* flamegraph.pl would take the last word of such a name for a second count. */
static bool ends_in_number(const char *name)
{
    const char *blank = strrchr(name, ' ');

    return blank != NULL && isdigit((unsigned char)blank[1]) &&
           blank[1 + strspn(blank + 1, "0123456789.")] == '\0';
}

static void write_line(FILE *out, const struct folded *lines, uint32_t line, double microseconds)
{
    ARRAY(const char *) names = {0};

    for (uint32_t at = line; at != NONE; at = lines[at].parent)
        *ARRAY_ADD(names) = lines[at].name;
    while (names.count > 0) {
        const char *name = names.items[--names.count];

        for (const char *at = name; *at != '\0'; at++)
            fputc(*at == ';' ? ':' : *at, out);
        if (ends_in_number(name))
            fputc(' ', out);
        fputc(names.count > 0 ? ';' : ' ', out);
    }
    fprintf(out, "%.0f\n", microseconds);
    free(names.items);
}

void write_folded(FILE *out, const struct stack_table *stacks)
{
    struct folded *lines = xcalloc(stacks->count, sizeof *lines);
    uint32_t *line_of = xcalloc(stacks->count, sizeof *line_of);
    struct intern names = {0};
    struct map index = {0};
    double owed = 0;

    for (size_t i = 0; i < stacks->count; i++) {
        const struct export_node *node = &stacks->items[i];
        uint32_t parent = node->parent != NONE ? line_of[node->parent] : NONE;

        line_of[i] = map_number(&index, map_key(parent, intern_text(&names, node->name)));
        lines[line_of[i]] =
            (struct folded){parent, node->name, lines[line_of[i]].seconds + node->seconds};
    }
    /* What rounding takes from one line goes to the next, so that many short ones add up. */
    for (uint32_t line = 0; line < index.count; line++) {
        owed += lines[line].seconds * 1e6;
        if (lines[line].seconds > 0 && round(owed) > 0) {
            write_line(out, lines, line, round(owed));
            owed -= round(owed);
        }
    }
    map_free(&index);
    intern_free(&names);
    free(line_of);
    free(lines);
}
