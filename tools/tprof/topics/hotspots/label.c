#include "tools/tprof/topics/hotspots/label.h"

#include "tools/tprof/output/report.h"

#include <stdlib.h>
#include <string.h>

#define LONG_NAME 80

/* NULL if its brackets do not pair, as where one is an operator. */
static char *without_template_arguments(const char *name)
{
    char *text = xcalloc(4 * strlen(name) + 1, 1), *end = text;
    int depth = 0;

    for (; *name != '\0' && depth >= 0; name++) {
        depth -= *name == '>';
        if (depth == 0)
            end = *name == '<' ? stpcpy(end, "<...") : mempcpy(end, name, 1);
        depth += *name == '<';
    }
    if (depth == 0)
        return text;
    free(text);
    return NULL;
}

json_t *cell_label(const char *name, int indent, bool is_inlined)
{
    char *shorter = strlen(name) > LONG_NAME ? without_template_arguments(name) : NULL;
    json_t *cell = cell_format("%*s%s%s", indent, "", shorter != NULL ? shorter : name,
                               is_inlined ? " [inlined]" : "");

    free(shorter);
    return cell;
}
