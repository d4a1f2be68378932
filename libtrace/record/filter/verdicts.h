/* What the recorder and tprof-filter tell each other. The recorder writes a request to the
 * program's standard input, and reads the verdicts from its standard output. */
#ifndef TPROF_RECORD_FILTER_VERDICTS_H
#define TPROF_RECORD_FILTER_VERDICTS_H
#include "common/format/core.h"

#include <stdbool.h>
#include <stddef.h>

#define FILTER_PROGRAM "tprof-filter"

/* The filter's text follows. The module's path is the program's only argument. */
struct filter_request {
    struct spool_module module; /* for its build id */
    uint64_t text_size;
};

struct verdict {
    uint64_t start, end; /* as in the module's file */
    bool is_excluded;
    bool lacks_file; /* the filter has file rules, and the function's file is unknown */
    uint8_t unused[6];
};

/* After the functions come the numbers of the rules that matched, each a uint32_t. */
struct verdicts {
    uint32_t function_count, matched_count;
    uint64_t is_readable;       /* whether the module's file could be read */
    struct verdict functions[]; /* by rising address */
};

static inline size_t verdicts_size(const struct verdicts *verdicts)
{
    return sizeof *verdicts + verdicts->function_count * sizeof(struct verdict) +
           verdicts->matched_count * sizeof(uint32_t);
}

static inline const uint32_t *verdicts_matched(const struct verdicts *verdicts)
{
    return (const uint32_t *)(verdicts->functions + verdicts->function_count);
}

#endif
