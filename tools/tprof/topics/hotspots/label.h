/* Function names for a terminal. */
#ifndef TPROF_TOPICS_HOTSPOTS_LABEL_H
#define TPROF_TOPICS_HOTSPOTS_LABEL_H
#include <jansson.h>
#include <stdbool.h>

/* The name after `indent` blanks. One that is too long for a line has "..." for its template
 * arguments. */
json_t *cell_label(const char *name, int indent, bool is_inlined);

#endif
