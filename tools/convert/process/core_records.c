#include "tools/convert/process/core_records.h"

/* A fold is a run of calls, such as polls, that the recorder has summed up. It becomes one call
 * that lasts as long as all of them together. */
static void write_fold(struct timeline *timeline, const struct spool_fold *fold)
{
    if (regions_find(timeline->regions, fold->region) == NULL || fold->ticks >> 56 != 0)
        return;
    timeline->calls = fold->calls;
    timeline_enter(timeline, (uint32_t)fold->region);
    timeline->time += fold->ticks;
    timeline_close_to(timeline, timeline->scopes.count - 1);
}

/* Each thread of a stream counts from 0, but a location's counters never fall. */
static void set_counters(struct timeline *timeline, const uint64_t *values)
{
    for (size_t i = 0; i < timeline->counter_count; i++) {
        uint64_t *shown = &timeline->counters[i].unsigned_int;

        if (values[i] + timeline->counter_offsets[i] < *shown)
            timeline->counter_offsets[i] = *shown - values[i];
        *shown = values[i] + timeline->counter_offsets[i];
    }
}

void core_convert_record(struct timeline *timeline, const struct record *record)
{
    const struct spool_gauge *gauge = RECORD_AS(record, struct spool_gauge);
    size_t counters_size = timeline->counter_count * sizeof(uint64_t);

    if (record->kind == SPOOL_CALLS && record->size >= sizeof timeline->calls)
        timeline->calls = *(const uint64_t *)record->data;
    else if (record->kind == SPOOL_FOLD && record->size >= sizeof(struct spool_fold))
        write_fold(timeline, record->data);
    else if (record->kind == SPOOL_PAUSE || record->kind == SPOOL_RESUME)
        OTF2_EvtWriter_MeasurementOnOff(timeline->writer, NULL, timeline->time,
                                        record->kind == SPOOL_PAUSE ? OTF2_MEASUREMENT_OFF
                                                                    : OTF2_MEASUREMENT_ON);
    else if (record->kind == SPOOL_THREAD_END && timeline->thread != 0)
        timeline_close_to(timeline, 0);
    else if (record->kind == SPOOL_STATE_END && record->size >= sizeof(struct spool_state_end))
        timeline->calls = RECORD_AS(record, struct spool_state_end)->calls;
    else if (record->kind == SPOOL_COUNTERS && record->size == counters_size)
        set_counters(timeline, record->data);
    else if (record->kind == SPOOL_GAUGE && gauge != NULL &&
             regions_metric_members(timeline->regions, gauge->metric) == 1)
        timeline_write_metric(timeline, (OTF2_MetricRef)gauge->metric, 1,
                              &(OTF2_MetricValue){.unsigned_int = gauge->value});
}
