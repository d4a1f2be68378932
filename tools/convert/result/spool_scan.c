#include "tools/convert/result/spool_scan.h"

#include "common/base/intern.h"
#include "common/base/ranks.h"
#include "common/base/sort.h"
#include "common/format/clock.h"
#include "common/format/identity.h"
#include "common/format/layout.h"
#include "tools/convert/digest.h"
#include "tools/convert/failure.h"
#include "tools/convert/process/event_file.h"
#include "tools/convert/process/pulse.h"
#include "tools/convert/process/spool_header.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#define WATCHER_WAIT_NS UINT64_C(3000000000)
#define BOOT_ID "/proc/sys/kernel/random/boot_id"

struct found_process {
    struct scanned_process process;
    bool is_kept, holds_token, has_worked;
};

struct scanner {
    struct spool_scan *scan;
    const char *result;
    bool is_over, has_tokens;
    struct spool_identity self;
    uint64_t watchers_deadline_ns;
    ARRAY(struct found_process) found;
    uint32_t slots;        /* how many processes the launcher announced */
    struct intern present; /* the launcher's slots that have a process */
};

/* Folders that lie beside an archive without a key are the remains of a spool. */
bool spool_exists(const char *result)
{
    return checked_exists(result, SPOOL_KEY) ||
           (checked_exists(result, SPOOL_PROCESSES) && !checked_exists(result, RESULT_ANCHOR));
}

bool spool_read_own_identity(struct spool_identity *self)
{
    identity_of_self(self);
    /* Without the boot id, each process of this host would seem to be from before a reboot. */
    return self->boot[0] != '\0' || access(BOOT_ID, R_OK) != 0 ||
           failure_note("cannot read " BOOT_ID);
}

/* A process's folder is named TOKEN.IMAGE, where IMAGE counts the traced programs that it ran
 * before through exec. It keeps a file named TOKEN in `live` until it has converted its spool. */
static bool holds_token(const struct scanner *scanner, const char *name)
{
    char *token = xasprintf(SPOOL_LIVE "/%.*s", (int)strcspn(name, "."), name);
    bool exists = scanner->has_tokens && checked_exists(scanner->result, token);

    free(token);
    return exists;
}

/* Whether the process went on, through exec, to another traced program. */
static bool has_successor(const char *result, const char *name)
{
    size_t stem = strcspn(name, ".");
    char *next = xasprintf(SPOOL_PROCESSES "/%.*s.%lu", (int)stem, name,
                           name[stem] != '\0' ? strtoul(name + stem + 1, NULL, 10) + 1 : 0);
    bool exists = checked_exists(result, next);

    free(next);
    return exists;
}

static bool is_gone(const struct scanner *scanner, const struct spool_identity *identity)
{
    enum liveness liveness = identity_liveness(identity, &scanner->self);

    return liveness == IS_GONE || (liveness == MAY_BE_ALIVE && scanner->is_over);
}

/* A process that has exited keeps its token while it converts its spool. After an exec it keeps it
 * too, because the new program may be traced. */
static bool has_ended(const struct scanner *scanner, const struct found_process *found,
                      const struct spool_process *header)
{
    /* Only its own host can convert such a process in full, and is about to. */
    if (header->state == SPOOL_EXITED && found->process.is_stranded && !found->process.is_converted)
        return is_gone(scanner, &header->identity);
    if (header->state == SPOOL_DIED ||
        (!found->holds_token && (found->process.is_converted || header->state != SPOOL_RUNNING)))
        return true;
    if (has_successor(scanner->result, found->process.name))
        return true;
    return found->process.is_converted
               ? identity_liveness(&header->identity, &scanner->self) != IS_ALIVE
               : is_gone(scanner, &header->identity);
}

/* A process that has only just made its folder has no header yet, but the folder's name contains
 * its process id. */
static bool may_be_starting(const struct scanner *scanner, const char *name)
{
    struct spool_identity identity = scanner->self;

    return identity_from_token(name, &identity) ? !is_gone(scanner, &identity) : !scanner->is_over;
}

/* Reads the header from the process's own file or, failing that, from its digest. */
static enum header_status read_any_header(struct scanned_process *process,
                                          struct spool_process_file *file)
{
    struct records digest;
    struct spool_header found;
    enum header_status status = spool_header_read(process->folder, &found);

    *file = found.file;
    process->is_stranded = found.is_stranded;
    process->is_converted = digest_exists(process->folder);
    if (status == HEADER_GOOD || status == HEADER_NEWER || !process->is_converted)
        return status;
    file->pulse = (struct spool_pulse){0};
    status = digest_read(process->folder, &file->header, &digest) ? HEADER_GOOD : HEADER_DAMAGED;
    records_free(&digest);
    return status;
}

/* A folder without a usable header belongs to a process that is starting, or it is damaged. */
static void count_headerless(const struct scanner *scanner, const struct scanned_process *process,
                             enum header_status status)
{
    bool has_files =
        checked_exists(process->folder, "0.buffer") || checked_exists(process->folder, "0.spool");

    if (status == HEADER_ABSENT && may_be_starting(scanner, process->name))
        scanner->scan->is_running |= strstr(process->name, SPOOL_FORKED) != NULL ||
                                     holds_token(scanner, process->name) ||
                                     !checked_exists(scanner->result, SPOOL_KEPT);
    else
        scanner->scan->unreadable += status == HEADER_DAMAGED || has_files;
}

static void add_found(struct scanner *scanner, struct scanned_process process,
                      const struct spool_process *header)
{
    uint32_t slot = header->rank != SPOOL_NO_RANK ? header->rank : header->slot;
    struct found_process found = {.process = process,
                                  .is_kept = header->is_kept != 0,
                                  .holds_token = holds_token(scanner, process.name),
                                  .has_worked = header->has_events != 0 ||
                                                header->cpu_ns > SPOOL_SHELL_CPU_NS};

    found.process.has_ended = has_ended(scanner, &found, header);
    *ARRAY_ADD(scanner->found) = found;
    if (found.process.has_ended && found.holds_token &&
        !has_successor(scanner->result, process.name))
        *ARRAY_ADD(scanner->scan->stale_tokens) =
            xasprintf("%.*s", (int)strcspn(process.name, "."), process.name);
    scanner->scan->has_kept |= found.is_kept;
    if (header->slots > scanner->slots && header->slots <= SPOOL_MAX_RANKS)
        scanner->slots = header->slots;
    intern(&scanner->present, &slot, sizeof slot, NULL);
}

static enum header_status scan_process(struct scanner *scanner, const char *name)
{
    char *folder = xasprintf("%s/" SPOOL_PROCESSES "/%s", scanner->result, name);
    struct scanned_process process = {.folder = folder, .name = strrchr(folder, '/') + 1};
    struct spool_process_file file;
    enum header_status status = read_any_header(&process, &file);

    if (status == HEADER_GOOD) {
        struct spool_process header = file.header;

        if (lacks_proper_end(&header))
            pulse_extend_life(&file.pulse, &header);
        if (!process.is_converted && (header.state == SPOOL_RUNNING || header.state == SPOOL_DIED))
            pulse_await(folder, &scanner->self, scanner->watchers_deadline_ns);
        add_found(scanner, process, &header);
    } else {
        count_headerless(scanner, &process, status);
        free(folder);
    }
    return status;
}

/* Helpers would dilute every mean, so they go into the archive only if the run has nothing else.
 * Even then, those that have neither events nor computed go in only if all are like that. */
static void choose_processes(struct scanner *scanner)
{
    struct spool_scan *scan = scanner->scan;
    bool any_has_worked = false;

    EACH (found, scanner->found)
        any_has_worked |= found->has_worked;
    EACH (found, scanner->found) {
        bool counts = scan->has_kept   ? found->is_kept
                      : any_has_worked ? found->has_worked
                                       : !has_successor(scanner->result, found->process.name);

        scan->is_running |=
            !found->process.has_ended && (counts || found->holds_token || !scan->has_kept);
        if (counts)
            *ARRAY_ADD(scan->processes) = found->process;
        else if (found->process.has_ended)
            *ARRAY_ADD(scan->helpers) = found->process.folder;
        else
            free(found->process.folder);
    }
}

static bool lacks_ranks(const struct scanner *scanner)
{
    char *selection = checked_read(scanner->result, SPOOL_SELECTION, SPOOL_MAX_SELECTION, NULL);
    bool is_lacking = false;
    uint32_t unused;

    for (uint32_t slot = 0; slot < scanner->slots && !is_lacking; slot++)
        is_lacking = !intern_find(&scanner->present, &slot, sizeof slot, &unused) &&
                     (selection == NULL || ranks_contain(selection, slot));
    free(selection);
    return is_lacking;
}

/* A process may have died with a token and no folder. */
static void find_stale_tokens(const struct scanner *scanner)
{
    char *live = xasprintf("%s/" SPOOL_LIVE, scanner->result);
    name_array tokens = checked_list(live);

    EACH (token, tokens)
        if (!may_be_starting(scanner, *token))
            *ARRAY_ADD(scanner->scan->stale_tokens) = xstrdup(*token);
    names_free(&tokens);
    free(live);
}

static name_array list_processes(const char *result, uint64_t *checksum)
{
    char *path = xasprintf("%s/" SPOOL_PROCESSES, result);
    name_array names = checked_list(path);

    *checksum = (uint64_t)names.count << 32;
    EACH (name, names)
        *checksum += crc32_z(0, (const Bytef *)*name, strlen(*name));
    free(path);
    return names;
}

bool spool_scan_read(struct spool_scan *scan, const char *result, bool is_over)
{
    struct scanner scanner = {.scan = scan,
                              .result = result,
                              .is_over = is_over,
                              .watchers_deadline_ns = clock_ns(CLOCK_MONOTONIC) + WATCHER_WAIT_NS};

    *scan = (struct spool_scan){.is_over = is_over, .has_job = checked_exists(result, SPOOL_JOB)};
    spool_read_own_identity(&scanner.self);

    name_array names = list_processes(result, &scan->names_checksum);

    /* A process makes its token before its folder. */
    scanner.has_tokens = checked_exists(result, SPOOL_LIVE);
    EACH (name, names)
        if (scan_process(&scanner, *name) == HEADER_NEWER)
            failure_note("a later release of tprof wrote its spool; finish it with that one");
    names_free(&names);
    choose_processes(&scanner);
    find_stale_tokens(&scanner);
    scan->lacks_ranks = lacks_ranks(&scanner);
    free(scanner.found.items);
    intern_free(&scanner.present);
    if (!spool_exists(result))
        failure_note("its spool has gone");
    return !failure_is_noted();
}

bool spool_scan_is_outdated(const struct spool_scan *scan, const char *result)
{
    uint64_t checksum;
    name_array names = list_processes(result, &checksum);

    names_free(&names);
    return checksum != scan->names_checksum;
}

void spool_scan_free(struct spool_scan *scan)
{
    EACH (process, scan->processes)
        free(process->folder);
    free(scan->processes.items);
    names_free(&scan->helpers);
    names_free(&scan->stale_tokens);
    *scan = (struct spool_scan){0};
}
