#include "tools/tprof/topics/hotspots/label.h"

#include "common/symbols/shorten.h"
#include "tools/tprof/output/report.h"

#include <stdlib.h>
#include <string.h>

#define LONG_NAME 80

json_t *cell_label(const char *name, int indent, bool is_inlined)
{
    char *shorter = strlen(name) > LONG_NAME ? shorten_name(name, SHORTEN_TEMPLATES) : NULL;
    json_t *cell = cell_format("%*s%s%s", indent, "", shorter != NULL ? shorter : name,
                               is_inlined ? " [inlined]" : "");

    free(shorter);
    return cell;
}
