/* The converter's first step: it turns one process's spool into OTF2 event files, which use the
 * process's own ids, and a digest (digest.h). */
#ifndef TPROF_CONVERT_PROCESS_CONVERSION_H
#define TPROF_CONVERT_PROCESS_CONVERSION_H
#include "common/format/process.h"
#include "tools/convert/records.h"

/* What a family sees of the process that is being converted. */
struct conversion {
    /* A copy of the process's header. `header.ids[space]++` gives an unused id. */
    struct spool_process header;
    /* All that the process defined. What a family adds here reaches its unify_process too. */
    struct records digest;
    /* Whether the process was paused, stopped or killed, so that the record of a beginning or of an
     * end may be missing. */
    bool has_gaps;
    /* Whether it has totals, and the archive only some of its events. That is known only after
     * convert_begin. */
    bool is_summed;
};

/* Converts the spool in the process folder `source` into the folder `target`. If that is the same
 * folder, the streams are deleted afterwards. All is written in `draft`, a folder that no other
 * process uses, and is moved to `target` once it is known to be whole, the digest last. `is_alive`
 * tells a process that still runs from one that died.
 *
 * Returns false with a failure noted (failure.h). That includes the case that another process has
 * converted `source` meanwhile. */
bool convert_process(const char *source, const char *target, const char *draft, bool is_alive);

/* Whether the process has started this converter at its exit. */
bool waits_for_this_converter(const struct spool_process *header);

#endif
