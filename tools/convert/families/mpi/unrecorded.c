#include "tools/convert/families/mpi/unrecorded.h"

#include "common/base/sort.h"
#include "common/format/channels.h"
#include "common/format/names.h"

void unrecorded_write_value(struct unrecorded_writer *writer, struct timeline *timeline,
                            uint64_t value)
{
    OTF2_EvtWriter_ParameterUnsignedInt(timeline->writer, timeline->attributes, timeline->time,
                                        UNRECORDED_PARAMETER, value);
    writer->has_written = true;
}

void unrecorded_write(struct unrecorded_writer *writer, struct timeline *timeline,
                      const struct spool_unrecorded *record)
{
    OTF2_AttributeList *attributes = timeline->attributes;
    bool has_channel = record->count > 0 || record->kind == SPOOL_OPEN_RECEIVE;

    OTF2_AttributeList_AddUint64(attributes, KIND_ATTRIBUTE, record->kind);
    if (has_channel && record->comm != SPOOL_MPI_NONE)
        OTF2_AttributeList_AddCommRef(attributes, COMM_ATTRIBUTE, record->comm);
    if (has_channel && record->peer != SPOOL_MPI_NONE &&
        record->kind != SPOOL_UNRECORDED_COLLECTIVES)
        OTF2_AttributeList_AddUint64(attributes, PEER_ATTRIBUTE, record->peer);
    if (has_channel && record->tag != SPOOL_MPI_NONE)
        OTF2_AttributeList_AddUint64(attributes, TAG_ATTRIBUTE, record->tag);
    if (record->request != 0)
        OTF2_AttributeList_AddUint64(attributes, REQUEST_ATTRIBUTE, record->request);
    unrecorded_write_value(writer, timeline, record->count);
}

OTF2_AttributeList *unrecorded_freed(struct unrecorded_writer *writer, struct timeline *timeline)
{
    OTF2_AttributeList_AddUint64(timeline->attributes, FREED_ATTRIBUTE, 1);
    writer->has_written = true;
    return timeline->attributes;
}

void unrecorded_open_receive(struct unrecorded_writer *writer,
                             const struct spool_posted_message *wanted)
{
    const struct spool_message *message = &wanted->message;

    map_set(&writer->open_index, wanted->request, writer->open.count);
    *ARRAY_ADD(writer->open) = (struct spool_unrecorded){
        0, wanted->request, SPOOL_OPEN_RECEIVE, message->comm, message->peer, message->tag};
}

void unrecorded_close_request(struct unrecorded_writer *writer, uint64_t request)
{
    uint32_t at = map_take(&writer->open_index, request);

    if (at == MAP_ABSENT || at == --writer->open.count)
        return;
    writer->open.items[at] = writer->open.items[writer->open.count];
    map_set(&writer->open_index, writer->open.items[at].request, at);
}

void unrecorded_write_open(struct unrecorded_writer *writer, struct timeline *timeline)
{
    EACH (open, writer->open)
        unrecorded_write(writer, timeline, open);
    writer->open.count = 0;
    map_free(&writer->open_index);
}

void unrecorded_end(struct unrecorded_writer *writer, struct conversion *conversion)
{
    if (writer->has_written)
        records_add(&conversion->digest, SPOOL_MPI_HAS_UNRECORDED, NULL, 0, NULL, 0);
    free(writer->open.items);
    map_free(&writer->open_index);
}

void unrecorded_map_attributes(struct merged_run *run, struct process *process)
{
    attributes_map(run, process, FREED_ATTRIBUTE, ATTRIBUTE_FREED,
                   "The program had freed this request, so the call did not wait for it");
    attributes_map(run, process, KIND_ATTRIBUTE, ATTRIBUTE_UNRECORDED_KIND,
                   "What was not recorded");
    attributes_map(run, process, PEER_ATTRIBUTE, ATTRIBUTE_UNRECORDED_PEER,
                   "The world rank of its other side");
    attributes_map(run, process, TAG_ATTRIBUTE, ATTRIBUTE_UNRECORDED_TAG,
                   "Its tag, or its collective operation");
    attributes_map(run, process, REQUEST_ATTRIBUTE, ATTRIBUTE_UNRECORDED_REQUEST, "Its request");
    process_map(process, OTF2_MAPPING_ATTRIBUTE, COMM_ATTRIBUTE,
                define_attribute(&run->definitions, ATTRIBUTE_UNRECORDED_COMM, "Its communicator",
                                 OTF2_TYPE_COMM));
    if (process->totals.words.count == 0)
        return;
    attributes_map(run, process, RECEIVED_ATTRIBUTE, ATTRIBUTE_UNRECORDED_RECEIVED,
                   "The bytes that a collective received");
    attributes_map(run, process, TAGS_ATTRIBUTE, ATTRIBUTE_UNRECORDED_TAGS,
                   "The sum of the hashes of the messages' tags");
    attributes_map(run, process, OVERTAKEN_ATTRIBUTE, ATTRIBUTE_UNRECORDED_OVERTAKEN,
                   "A receive that was posted later may have ended in the gap");
}

void unrecorded_write_parameter(OTF2_GlobalDefWriter *writer, OTF2_StringRef name)
{
    OTF2_GlobalDefWriter_WriteParameter(writer, UNRECORDED_PARAMETER, name,
                                        OTF2_PARAMETER_TYPE_UINT64);
}
