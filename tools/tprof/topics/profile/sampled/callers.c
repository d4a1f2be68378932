#include "tools/tprof/topics/profile/sampled/callers.h"

#include "common/base/sort.h"
#include "tools/tprof/topics/profile/sampled/stacks.h"

#include <string.h>

/* The innermost function outside the libraries on the way to a sample's open call, or NONE. */
static uint32_t own_caller(const struct stacks *stacks, const struct stack_end *end)
{
    EACH_FRAME (node, stacks, end->callers, false) {
        const struct routine *routine = stacks_routine(stacks, node);

        if (routine->library == LIBRARY_NONE && !routine->is_tracer)
            return routine->is_artificial ? NONE : routine->function;
    }
    return NONE;
}

/* The site of a sample's innermost open call, or NONE. */
static uint32_t open_site(const struct context *context)
{
    uint32_t site = NONE;

    EACH (property, context->properties) {
        if (strcmp(property->name, PROPERTY_OPEN_CALL) == 0)
            site = NONE;
        else if (strcmp(property->name, PROPERTY_OPEN_CALL_SITE) == 0)
            site = property->index;
    }
    return site;
}

struct callers callers_make(struct trace *trace)
{
    const struct stacks *stacks = stacks_with_calls(trace);
    struct callers callers = {.trace = trace};

    if (stacks == NULL)
        return callers;
    /* This serves without debug information too, where frames have no lines. */
    for (size_t i = 0; i < stacks->trace->contexts.count; i++) {
        uint32_t function = own_caller(stacks, &stacks->ends[i]);

        if (function != NONE)
            map_set(&callers.by_site, open_site(&stacks->trace->contexts.items[i]), function);
    }
    EACH (node, stacks->nodes) {
        const struct routine *routine = &stacks->routines.items[node->routine];

        if (routine->library == LIBRARY_NONE && !routine->is_tracer && !routine->is_artificial)
            map_set(&callers.by_site, node->site, routine->function);
    }
    return callers;
}

void callers_free(struct callers *callers)
{
    map_free(&callers->by_site);
}

uint32_t caller_of(const struct callers *callers, uint32_t within, uint32_t site)
{
    const struct function *recorded =
        within != NONE ? &callers->trace->functions.items[within] : NULL;
    uint32_t sampled = site != NONE ? map_get(&callers->by_site, site) : MAP_ABSENT;

    if (sampled != MAP_ABSENT && (recorded == NULL || recorded->paradigm != OTF2_PARADIGM_COMPILER))
        return sampled;
    return recorded != NULL && !is_root(recorded) ? within : NONE;
}
