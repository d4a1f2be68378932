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

static const char BAD_DEFINITIONS[] = "has a missing or damaged definition file";

/* The most records that may be read from each of a location's files; 0 if none may be. */
struct record_limits {
    uint64_t events, definitions;
};

/* A location's own definitions map its ids and correct its clock. Other writers may leave the file
 * out. */
static struct record_limits check_files(struct stream *stream)
{
    const struct reader *reader = stream->trace->reader;
    struct record_limits most;
    enum file_state state = check(stream, "evt", reader->event_chunk, &most.events);

    if (state == FILE_CUT)
        stream_damaged(stream, "has an event file that is cut off");
    else if (state == FILE_MISSING && (stream->all.at.location->events > 0 || reader->is_own))
        stream_damaged(stream, "has no readable event file");
    state = check(stream, "def", reader->definition_chunk, &most.definitions);
    if (state == FILE_CUT || (state == FILE_MISSING && reader->is_own)) {
        stream_damaged(stream, BAD_DEFINITIONS);
        most.events = 0;
    }
    return most;
}

void check_location(struct stream *stream)
{
    check_files(stream);
    note_read_error(stream->trace, otf2_take_error());
}

static bool read_local_definitions(const struct stream *stream, OTF2_Reader *archive,
                                   OTF2_EvtReader *events, uint64_t most)
{
    uint64_t count = 0;

    if (most == 0)
        return true;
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

static void read_files(struct stream *stream, const OTF2_EvtReaderCallbacks *callbacks,
                       struct record_limits most, struct progress *progress)
{
    uint64_t id = stream->all.at.location->id;
    OTF2_Reader *archive = otf2_open(stream->trace->anchor);
    OTF2_EvtReader *events = NULL;

    if (archive != NULL && OTF2_Reader_SelectLocation(archive, id) == OTF2_SUCCESS &&
        OTF2_Reader_OpenEvtFiles(archive) == OTF2_SUCCESS)
        events = OTF2_Reader_GetEvtReader(archive, id);
    if (events == NULL) {
        stream_damaged(stream, "has a damaged event file");
    } else if (!read_local_definitions(stream, archive, events, most.definitions)) {
        stream_damaged(stream, BAD_DEFINITIONS);
    } else {
        OTF2_Reader_RegisterEvtCallbacks(archive, events, callbacks, stream);
        read_events(stream, archive, events, most.events, progress);
    }
    if (archive != NULL)
        OTF2_Reader_Close(archive);
}

void read_location(struct stream *stream, const OTF2_EvtReaderCallbacks *callbacks,
                   struct progress *progress)
{
    struct record_limits most = check_files(stream);

    if (most.events > 0)
        read_files(stream, callbacks, most, progress);
    note_read_error(stream->trace, otf2_take_error());
}
