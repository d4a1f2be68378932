/* The family of devices. Its records give the sizes of a command, and become attributes of the
 * Enter that follows them. */
#include "common/format/devices.h"

#include "common/format/names.h"
#include "tools/convert/attributes.h"
#include "tools/convert/families/family.h"

#include <stdlib.h>

/* In the order of their ids, from BYTES_ATTRIBUTE on. */
static const struct {
    const char *name, *description;
} attributes[] = {
    {ATTRIBUTE_BYTES, "The bytes that the command acts on"},
    {ATTRIBUTE_GLOBAL_SIZE_X, "Work items in the first dimension"},
    {ATTRIBUTE_GLOBAL_SIZE_Y, "Work items in the second dimension"},
    {ATTRIBUTE_GLOBAL_SIZE_Z, "Work items in the third dimension"},
    {ATTRIBUTE_LOCAL_SIZE_X, "Work items of one group in the first dimension"},
    {ATTRIBUTE_LOCAL_SIZE_Y, "Work items of one group in the second dimension"},
    {ATTRIBUTE_LOCAL_SIZE_Z, "Work items of one group in the third dimension"},
};

/* The state is one flag: whether any event has got one of the attributes. */
static void *convert_begin(struct conversion *conversion)
{
    (void)conversion;
    return xcalloc(1, sizeof(bool));
}

static void add_sizes(struct timeline *timeline, OTF2_AttributeRef first, const uint64_t *sizes)
{
    for (int i = 0; i < DEVICE_DIMENSIONS && sizes[i] != 0; i++)
        OTF2_AttributeList_AddUint64(timeline->attributes, first + i, sizes[i]);
}

static void convert_record(void *has_sizes, struct timeline *timeline, const struct record *record)
{
    const uint64_t *bytes = RECORD_AS(record, uint64_t);
    const struct device_work *work = RECORD_AS(record, struct device_work);

    if (record->kind == DEVICE_PLACE)
        return;
    *(bool *)has_sizes = true;
    /* A command that runs on after a gap has been entered already. */
    timeline->has_attributes = record->kind != DEVICE_RUNNING;
    OTF2_AttributeList_RemoveAllAttributes(timeline->attributes);
    if (record->kind == DEVICE_BYTES && bytes != NULL) {
        OTF2_AttributeList_AddUint64(timeline->attributes, BYTES_ATTRIBUTE, *bytes);
    } else if (record->kind == DEVICE_WORK && work != NULL) {
        add_sizes(timeline, GLOBAL_SIZE_ATTRIBUTE, work->global);
        add_sizes(timeline, LOCAL_SIZE_ATTRIBUTE, work->local);
    }
}

static void convert_end(void *has_sizes, struct conversion *conversion)
{
    if (*(bool *)has_sizes)
        records_add(&conversion->digest, DEVICE_HAS_SIZES, has_sizes, sizeof(bool), NULL, 0);
    free(has_sizes);
}

static void map_attributes(struct merged_run *run, struct process *process)
{
    for (uint32_t i = 0; i < COUNT_OF(attributes); i++)
        attributes_map(run, process, BYTES_ATTRIBUTE + i, attributes[i].name,
                       attributes[i].description);
}

static void unify_process(void *state, struct merged_run *run, struct process *process,
                          const struct records *digest)
{
    struct record record;

    (void)state;
    for (size_t cursor = 0; records_next(digest, &cursor, &record);)
        if (record.kind == DEVICE_HAS_SIZES)
            map_attributes(run, process);
}

const struct family devices_family = {.convert_begin = convert_begin,
                                      .convert_record = convert_record,
                                      .convert_end = convert_end,
                                      .unify_process = unify_process};
