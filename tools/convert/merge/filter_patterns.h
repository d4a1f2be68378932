/* Finds the patterns of the user's filter that matched nothing in any process of the run. */
#ifndef TPROF_CONVERT_MERGE_FILTER_PATTERNS_H
#define TPROF_CONVERT_MERGE_FILTER_PATTERNS_H
#include "common/base/intern.h"
#include "tools/convert/records.h"

/* All zeros is empty. */
struct filter_patterns {
    struct intern texts;
    ARRAY(bool) has_matched; /* for each text */
};

/* Adds the patterns and the matches of one process. */
void filter_patterns_read(struct filter_patterns *patterns, const struct records *digest);

/* Returns a sentence on the patterns that matched nothing, to be freed, or NULL if there is none.
 */
char *filter_patterns_note(const struct filter_patterns *patterns);

void filter_patterns_free(struct filter_patterns *patterns);

#endif
