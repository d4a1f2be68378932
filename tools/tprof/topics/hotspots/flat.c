#include "tools/tprof/topics/hotspots/flat.h"

#include "common/base/map.h"
#include "common/base/sort.h"

#include <string.h>

static int by_function_time(const void *left, const void *right)
{
    const struct hot_function *a = left, *b = right;

    return compare_seconds(b->self, a->self) ?: compare_seconds(b->total, a->total) ?:
           COMPARE(a->routine, b->routine);
}

hot_functions flat_functions(const struct stacks *stacks, bool folds_inlined)
{
    const struct stack_node *nodes = stacks->nodes.items;
    struct hot_function *all = xcalloc(stacks->routines.count, sizeof *all);
    uint32_t *counted_for = xcalloc(stacks->routines.count, sizeof *counted_for);
    hot_functions functions = {0};

    for (size_t i = 0; i < stacks->routines.count; i++)
        all[i] = (struct hot_function){.routine = &stacks->routines.items[i], .is_inlined = true};
    for (uint32_t leaf = 0; leaf < stacks->nodes.count; leaf++) {
        if (nodes[leaf].self == 0)
            continue;

        struct hot_function *own = &all[nodes[stacks_shown(stacks, leaf, folds_inlined)].routine];

        own->self += nodes[leaf].self;
        own->kernel += nodes[leaf].kernel;
        EACH_FRAME (frame, stacks, leaf, folds_inlined) {
            uint32_t routine = nodes[frame].routine;

            all[routine].is_inlined &= nodes[frame].is_inlined;
            all[routine].total += counted_for[routine] != leaf + 1 ? nodes[leaf].self : 0;
            counted_for[routine] = leaf + 1;
        }
    }
    for (size_t i = 0; i < stacks->routines.count; i++)
        if (all[i].total > 0 && !all[i].routine->is_artificial)
            *ARRAY_ADD(functions) = all[i];
    SORT(functions, by_function_time);
    free(all);
    free(counted_for);
    return functions;
}

static int by_line_time(const void *left, const void *right)
{
    const struct hot_line *a = left, *b = right;

    return compare_seconds(b->self, a->self) ?: COMPARE(a->site, b->site);
}

static void add_own_time(struct hot_line *line, const struct routine *routine, double seconds)
{
    line->self += seconds;
    if (line->routine == routine) {
        line->routine_self += seconds;
    } else if (seconds > line->routine_self) {
        line->routine = routine;
        line->routine_self = seconds;
    }
}

hot_lines flat_lines(const struct stacks *stacks, bool folds_inlined, const struct routine *only)
{
    const struct stack_node *nodes = stacks->nodes.items;
    size_t sites = stacks->trace->sites.count;
    struct hot_line *all = xcalloc(sites, sizeof *all);
    uint32_t *counted_for = xcalloc(sites, sizeof *counted_for);
    hot_lines lines = {0};

    for (uint32_t leaf = 0; leaf < stacks->nodes.count; leaf++) {
        if (nodes[leaf].self == 0)
            continue;
        EACH_FRAME (frame, stacks, leaf, folds_inlined) {
            const struct routine *routine = &stacks->routines.items[nodes[frame].routine];
            uint32_t site = nodes[frame].site;

            if (site == NONE || (only != NULL && routine != only))
                continue;
            if (frame == stacks_shown(stacks, leaf, folds_inlined))
                add_own_time(&all[site], routine, nodes[leaf].self);
            all[site].total += counted_for[site] != leaf + 1 ? nodes[leaf].self : 0;
            counted_for[site] = leaf + 1;
        }
    }
    for (size_t i = 0; i < sites; i++) {
        all[i].site = &stacks->trace->sites.items[i];
        if ((only != NULL ? all[i].total : all[i].self) > 0)
            *ARRAY_ADD(lines) = all[i];
    }
    SORT(lines, by_line_time);
    free(all);
    free(counted_for);
    return lines;
}

static int by_module_time(const void *left, const void *right)
{
    const struct hot_module *a = left, *b = right;

    return compare_seconds(b->self, a->self) ?: strcmp(a->path, b->path);
}

hot_modules flat_modules(const struct stacks *stacks, bool as_called)
{
    hot_modules modules = {0};
    struct map numbers = {0};

    EACH (thread, stacks->threads)
        EACH (hit, thread->hits) {
            const struct stack_end *end = &stacks->ends[hit->context];
            const char *path = as_called ? end->library : end->module;
            uint32_t number = map_number(&numbers, (uintptr_t)path);

            if (modules.items == NULL || number == modules.count)
                ARRAY_ADD(modules)->path = path;
            modules.items[number].self += hit->seconds;
        }
    map_free(&numbers);
    SORT(modules, by_module_time);
    return modules;
}

const struct routine *flat_hottest(const struct stacks *stacks, bool folds_inlined,
                                   const struct sampled_thread *thread)
{
    double *seconds = xcalloc(stacks->routines.count, sizeof *seconds);
    uint32_t hottest = 0;

    EACH (hit, thread->hits) {
        uint32_t routine =
            stacks->nodes.items[stacks_shown(stacks, hit->node, folds_inlined)].routine;

        seconds[routine] += hit->seconds;
        hottest = seconds[routine] > seconds[hottest] ? routine : hottest;
    }
    free(seconds);
    return &stacks->routines.items[hottest];
}
