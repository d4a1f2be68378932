/* The table of stacks, and its simplest form: the folded lines that flame graph tools read. */
#include "tools/tprof/topics/hotspots/stacks.h"
#include "common/base/map.h"
#include "common/base/sort.h"
#include "tools/tprof/export/export.h"
#include "tools/tprof/topics/profile/calltree.h"

#include <math.h>

struct stack_table stacks_from_calls(struct trace *trace)
{
    struct tree tree = tree_top_down(trace_result(trace, &calltree_analysis), trace);
    struct stack_table stacks = {0};
    uint32_t open[MAX_PATH_DEPTH + 1] = {0};

    EACH (node, tree) {
        const struct function *function = &trace->functions.items[node->function];

        open[node->depth] = stacks.count;
        *ARRAY_ADD(stacks) =
            (struct export_node){node->depth > 0 ? open[node->depth - 1] : NONE,
                                 function->label,
                                 function->line > 0 ? function->file : "",
                                 function->line,
                                 node->total.calls,
                                 trace_seconds(trace, (double)node->total.exclusive)};
    }
    free(tree.items);
    return stacks;
}

struct stack_table stacks_from_samples(struct trace *trace)
{
    const struct stacks *samples = stacks_of(trace);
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

static void write_line(FILE *out, const struct folded *lines, uint32_t line)
{
    ARRAY(const char *) names = {0};

    for (uint32_t at = line; at != NONE; at = lines[at].parent)
        *ARRAY_ADD(names) = lines[at].name;
    while (names.count > 0) {
        for (const char *at = names.items[--names.count]; *at != '\0'; at++)
            fputc(*at == ';' ? ':' : *at, out);
        fputc(names.count > 0 ? ';' : ' ', out);
    }
    fprintf(out, "%.0f\n", lines[line].seconds * 1e6);
    free(names.items);
}

void write_folded(FILE *out, const struct stack_table *stacks)
{
    struct folded *lines = xcalloc(stacks->count, sizeof *lines);
    uint32_t *line_of = xcalloc(stacks->count, sizeof *line_of);
    struct intern names = {0};
    struct map index = {0};

    for (size_t i = 0; i < stacks->count; i++) {
        const struct export_node *node = &stacks->items[i];
        uint32_t parent = node->parent != NONE ? line_of[node->parent] : NONE;

        line_of[i] = map_number(&index, map_key(parent, intern_text(&names, node->name)));
        lines[line_of[i]] =
            (struct folded){parent, node->name, lines[line_of[i]].seconds + node->seconds};
    }
    for (uint32_t line = 0; line < index.count; line++)
        if (lines[line].seconds > 0.5e-6)
            write_line(out, lines, line);
    map_free(&index);
    intern_free(&names);
    free(line_of);
    free(lines);
}
