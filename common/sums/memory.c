/* Sums the changes of the heap. All else that is known of it lies in definitions. */
#include "common/format/memory.h"

#include "common/sums/summer.h"

void memory_sum(struct sums *sums, const struct payload *record)
{
    const uint64_t *bytes = PAYLOAD_AS(record, uint64_t);

    if (record->kind != HEAP_CHANGED || bytes == NULL)
        return;

    struct totals_values *values = fact(sums, TOTALS_HEAP, 0, 0, 0);

    values->count++;
    values->most = *bytes > values->most ? *bytes : values->most;
}
