/* What a spool's headers say about its run, for a list of many results. */
#include "common/base/sort.h"
#include "common/format/core.h"
#include "common/format/layout.h"
#include "tools/convert/archive.h"
#include "tools/convert/digest.h"
#include "tools/convert/failure.h"
#include "tools/convert/process/event_file.h"
#include "tools/convert/process/pulse.h"
#include "tools/convert/process/stream_reader.h"
#include "tools/convert/result/finish.h"

#include <stdlib.h>
#include <string.h>

static void read_definitions(const struct scanned_process *process,
                             const struct spool_header *header, struct records *definitions)
{
    struct spool_files files;
    struct stream_reader reader;

    spool_files_open(&files, process->folder, header, !process->has_ended);
    if (stream_reader_open(&reader, &files, SPOOL_DEFINITIONS_STREAM)) {
        while (stream_reader_refill(&reader))
            for (; reader.words.count > 0; reader.words.count--)
                *ARRAY_ADD(definitions->words) = *reader.words.items++;
        stream_reader_close(&reader);
    }
    spool_files_close(&files);
}

/* Returns NULL, or the words of the command with blanks between them. */
static char *command_of(const struct scanned_process *process)
{
    struct records definitions = {0};
    struct spool_header header;
    struct record record;
    char *line = NULL;

    if (process->is_converted)
        digest_read(process->folder, &header.file.header, &definitions);
    else if (spool_header_read(process->folder, &header) == HEADER_GOOD)
        read_definitions(process, &header, &definitions);
    for (size_t cursor = 0; line == NULL && records_next(&definitions, &cursor, &record);) {
        if (record.kind != SPOOL_COMMAND)
            continue;
        line = memcpy(xcalloc(record.size + 1, 1), record.data, record.size);
        for (size_t at = 0; at + 1 < record.size; at++)
            if (line[at] == '\0')
                line[at] = ' ';
    }
    records_free(&definitions);
    return line;
}

/* Reads the header, and completes it with what the watcher saw. */
static bool read_header(const struct scanned_process *process, struct spool_process *header)
{
    struct spool_header found;

    if (process->is_converted) {
        struct records digest;
        bool is_read = digest_read(process->folder, header, &digest);

        records_free(&digest);
        return is_read;
    }
    if (spool_header_read(process->folder, &found) != HEADER_GOOD)
        return false;
    *header = found.file.header;
    if (header->state == SPOOL_RUNNING) {
        pulse_extend_life(&found.file.pulse, header);
        if (process->has_ended)
            pulse_set_ending(&found.file.pulse, header);
    }
    return true;
}

/* MPI's ranks come first, then what the launcher started, then the children. */
static uint64_t order_of(const struct spool_process *header)
{
    if (header->rank != SPOOL_NO_RANK)
        return header->rank;
    return (uint64_t)(header->is_root ? 1 : 2) << 32 | header->slot;
}

static void sum_processes(const struct spool_scan *scan, struct spool_glance *glance)
{
    const struct scanned_process *first = NULL;
    uint64_t first_order = 0;
    uint32_t world_size = 0, roots = 0;
    struct spool_process header;

    EACH (process, scan->processes) {
        if (!read_header(process, &header))
            continue;

        uint64_t order = order_of(&header);

        if (first == NULL || header.first.wall_ns < glance->start_ns)
            glance->start_ns = header.first.wall_ns;
        if (header.last.wall_ns > glance->end_ns)
            glance->end_ns = header.last.wall_ns;
        if (first == NULL || order < first_order) {
            first = process;
            first_order = order;
        }
        if (header.world_size > world_size && header.world_size <= SPOOL_MAX_RANKS)
            world_size = header.world_size;
        roots += header.is_root != 0;
        glance->has_died |= header.state == SPOOL_DIED;
    }
    glance->ranks = world_size ?: roots ?: first != NULL;
    glance->command = first != NULL ? command_of(first) : NULL;
}

bool archive_glance(const char *folder, struct spool_glance *glance, char **error)
{
    struct spool_scan scan = {0};

    *glance = (struct spool_glance){0};
    if (spool_scan_read(&scan, folder, false)) {
        glance->is_running = scan.is_running;
        glance->is_archived = !scan.is_running && finish_is_current(folder, &scan);
        if (!scan.is_running && scan.processes.count == 0)
            failure_note("its spool has no process that can be read");
    }
    *error = failure_take();
    if (*error == NULL && !glance->is_archived)
        sum_processes(&scan, glance);
    spool_scan_free(&scan);
    /* The files of a live run come and go. */
    failure_forget();
    if (*error != NULL && !archive_has_spool(folder)) {
        free(*error);
        *error = NULL;
        glance->is_archived = true;
    }
    return *error == NULL;
}
