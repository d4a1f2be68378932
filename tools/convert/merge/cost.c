#include "tools/convert/merge/cost.h"

#include "common/base/sort.h"
#include "common/format/clock.h"
#include "common/format/names.h"
#include "tools/convert/digest.h"
#include "tools/convert/process/conversion.h"

#include <inttypes.h>

void cost_add_words(struct merged_run *run, const struct process *process,
                    const struct records *digest)
{
    struct record record;
    uint64_t most = 0;

    for (size_t cursor = 0; records_next(digest, &cursor, &record);) {
        const struct spool_location *location = RECORD_AS(&record, struct spool_location);

        if (record.kind == SPOOL_LOCATION && location != NULL &&
            location->header.kind == SPOOL_THREAD && location->header.written > most)
            most = location->header.written;
    }
    merged_run_property(run, process, PROPERTY_MOST_WORDS, "%" PRIu64, most);
}

void cost_add_merge(struct merged_run *run)
{
    EACH (process, run->processes)
        if (process->folder != NULL && waits_for_this_converter(&process->header))
            merged_run_property(run, process, PROPERTY_CONVERSION_COST_NS, "%" PRIu64,
                                clock_ns(CLOCK_PROCESS_CPUTIME_ID));
}
