#include "tools/tprof/web/colours.h"

#include "common/base/sort.h"

#include <string.h>

const char *colour_kind(const struct function *function)
{
    switch (function->paradigm == OTF2_PARADIGM_OPENMP ? function->role : 0) {
    case OTF2_REGION_ROLE_BARRIER:
    case OTF2_REGION_ROLE_IMPLICIT_BARRIER:
    case OTF2_REGION_ROLE_TASK_WAIT:
    case OTF2_REGION_ROLE_CRITICAL:
    case OTF2_REGION_ROLE_ORDERED:
    case OTF2_REGION_ROLE_WRAPPER:
        return "sync";
    default:
        return function->paradigm == OTF2_PARADIGM_PTHREAD ? "sync" : function_kind(function);
    }
}

json_t *kinds_json(struct trace *trace, size_t most)
{
    json_t *kinds = json_object();

    EACH (function, trace->functions)
        if (strcmp(colour_kind(function), "user") != 0 && json_object_size(kinds) < most)
            json_object_set_new(kinds, function->name, json_string(colour_kind(function)));
    return kinds;
}
