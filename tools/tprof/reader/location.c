/* Reads the two files of one location. Each location gets a libotf2 reader to itself, which
 * needs no lock, and holds one descriptor and one location's mapping tables. */
#include "tools/tprof/reader/progress.h"
#include "tools/tprof/reader/stream.h"

#include <inttypes.h>

#define BATCH 65536

static enum file_state check(const struct stream *stream, const char *suffix, uint64_t chunk,
                             uint64_t *records)
{
    char *path = xasprintf("%s/%" PRIu64 ".%s", stream->trace->reader->stem,
                           stream->all.at.location->id, suffix);
    enum file_state state = otf2_check_file(path, chunk, records);

    free(path);
    return state;
}

/* A location's own definitions map its ids and correct its clock. Other writers may leave the file
 * out. */
static bool read_local_definitions(const struct stream *stream, OTF2_Reader *archive,
                                   OTF2_EvtReader *events)
{
    const struct reader *reader = stream->trace->reader;
    uint64_t most, count = 0;
    enum file_state state = check(stream, "def", reader->definition_chunk, &most);

    if (state != FILE_WHOLE)
        return state == FILE_MISSING && !reader->is_own;
    if (OTF2_Reader_OpenDefFiles(archive) != OTF2_SUCCESS)
        return false;

    OTF2_DefReader *definitions = OTF2_Reader_GetDefReader(archive, stream->all.at.location->id);
    bool whole =
        definitions != NULL &&
        OTF2_Reader_ReadLocalDefinitions(archive, definitions, most, &count) == OTF2_SUCCESS &&
        count < most;

    if (definitions != NULL)
        OTF2_Reader_CloseDefReader(archive, definitions);
    OTF2_Reader_CloseDefFiles(archive);
    /* Unless told that there are none, libotf2 looks for them at every event. */
    OTF2_EvtReader_ApplyMappingTables(events, count > 0);
    OTF2_EvtReader_ApplyClockOffsets(events, count > 0);
    return whole;
}

static void read_events(struct stream *stream, OTF2_Reader *archive, OTF2_EvtReader *events,
                        uint64_t most, struct progress *progress)
{
    uint64_t promised = stream->all.at.location->events, total = 0, asked, count;
    OTF2_ErrorCode code;

    do {
        asked = most - total < BATCH ? most - total : BATCH;
        count = 0;
        code = OTF2_Reader_ReadLocalEvents(archive, events, asked, &count);
        total += count;
        progress_add(progress, count);
    } while (code == OTF2_SUCCESS && count == asked && total < most);
    stream->found.events = total;
    if (code != OTF2_SUCCESS || total == most)
        stream_damaged(stream, "has a damaged event file");
    else if (total != promised && stream->trace->reader->is_own)
        stream_damaged(stream, "does not have the number of events that the archive promises");
}

void read_location(struct stream *stream, const OTF2_EvtReaderCallbacks *callbacks,
                   struct progress *progress)
{
    uint64_t id = stream->all.at.location->id, most;
    enum file_state state = check(stream, "evt", stream->trace->reader->event_chunk, &most);

    if (state == FILE_CUT)
        stream_damaged(stream, "has an event file that is cut off");
    else if (state == FILE_MISSING && stream->all.at.location->events > 0)
        stream_damaged(stream, "has no readable event file");
    if (most == 0)
        return;

    OTF2_Reader *archive = otf2_open(stream->trace->anchor);
    OTF2_EvtReader *events = NULL;

    if (archive != NULL && OTF2_Reader_SelectLocation(archive, id) == OTF2_SUCCESS &&
        OTF2_Reader_OpenEvtFiles(archive) == OTF2_SUCCESS)
        events = OTF2_Reader_GetEvtReader(archive, id);
    if (events == NULL) {
        stream_damaged(stream, "has a damaged event file");
    } else if (!read_local_definitions(stream, archive, events)) {
        stream_damaged(stream, "has a missing or damaged definition file");
    } else {
        OTF2_Reader_RegisterEvtCallbacks(archive, events, callbacks, stream);
        read_events(stream, archive, events, most, progress);
    }
    if (archive != NULL)
        OTF2_Reader_Close(archive);
}
