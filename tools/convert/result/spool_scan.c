#include "tools/convert/result/spool_scan.h"

#include "common/base/files.h"
#include "common/base/intern.h"
#include "common/base/ranks.h"
#include "common/format/core.h"
#include "common/format/identity.h"
#include "common/format/layout.h"
#include "tools/convert/digest.h"
#include "tools/convert/process/stream_reader.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#define MAX_SELECTION ((size_t)1 << 20)

struct candidate {
    struct member member;
    bool is_kept, holds_token, has_events;
};

struct surveyor {
    struct survey *survey;
    const char *result;
    bool is_over;
    struct spool_identity self;
    ARRAY(struct candidate) candidates;
    uint32_t slots;
    struct intern present; /* the launcher's slots that have a process */
};

static bool holds_token(const char *result, const char *name)
{
    char *token = xasprintf(SPOOL_LIVE "/%.*s", (int)strcspn(name, "."), name);
    bool exists = file_exists(result, token);

    free(token);
    return exists;
}

static bool has_successor(const char *result, const char *name)
{
    size_t stem = strcspn(name, ".");
    char *next = xasprintf(SPOOL_PROCESSES "/%.*s.%lu", (int)stem, name,
                           name[stem] != '\0' ? strtoul(name + stem + 1, NULL, 10) + 1 : 0);
    bool exists = file_exists(result, next);

    free(next);
    return exists;
}

static bool is_gone(const struct surveyor *surveyor, const struct spool_identity *identity)
{
    enum liveness liveness = identity_liveness(identity, &surveyor->self);

    return liveness == IS_GONE || (liveness == MAY_BE_ALIVE && surveyor->is_over);
}

/* After an exec the token waits for the new program, which may be traced too. */
static bool has_ended(const struct surveyor *surveyor, const struct candidate *candidate,
                      const struct spool_process *header)
{
    if (candidate->member.is_converted || header->state == SPOOL_EXITED ||
        header->state == SPOOL_DIED || (header->state == SPOOL_REPLACED && !candidate->holds_token))
        return true;
    return has_successor(surveyor->result, candidate->member.name) ||
           is_gone(surveyor, &header->identity);
}

/* A process that has only just made its folder has no header yet, but its name has its id. */
static bool may_be_starting(const struct surveyor *surveyor, const char *name)
{
    struct spool_identity identity = surveyor->self;

    return identity_from_token(name, &identity) ? !is_gone(surveyor, &identity)
                                                : !surveyor->is_over;
}

static enum header_status read_any_header(struct member *member, struct spool_process *header)
{
    struct records digest;
    bool is_stranded;
    enum header_status status = input_header(member->folder, header, &is_stranded);

    member->is_converted = digest_exists(member->folder);
    if (status == HEADER_GOOD || status == HEADER_NEWER || !member->is_converted)
        return status;
    status = digest_read(member->folder, header, &digest) ? HEADER_GOOD : HEADER_DAMAGED;
    records_free(&digest);
    return status;
}

static enum header_status look_at(struct surveyor *surveyor, const char *name)
{
    char *folder = xasprintf("%s/" SPOOL_PROCESSES "/%s", surveyor->result, name);
    struct candidate candidate = {.member = {folder, strrchr(folder, '/') + 1, false, false}};
    struct spool_process header;
    enum header_status status = read_any_header(&candidate.member, &header);

    if (status != HEADER_GOOD) {
        bool has_files = file_exists(folder, "0.buffer") || file_exists(folder, "0.spool");

        if (status == HEADER_ABSENT && may_be_starting(surveyor, name))
            surveyor->survey->is_running |= strstr(name, SPOOL_FORKED) != NULL ||
                                            holds_token(surveyor->result, name) ||
                                            !file_exists(surveyor->result, SPOOL_KEPT);
        else
            surveyor->survey->unreadable += status == HEADER_DAMAGED || has_files;
        free(folder);
        return status;
    }
    candidate.is_kept = header.is_kept != 0;
    candidate.holds_token = holds_token(surveyor->result, name);
    candidate.has_events = header.has_events != 0;
    candidate.member.has_ended = has_ended(surveyor, &candidate, &header);
    *ARRAY_ADD(surveyor->candidates) = candidate;
    surveyor->survey->has_kept |= candidate.is_kept;
    if (header.slots > surveyor->slots && header.slots <= SPOOL_MAX_RANKS)
        surveyor->slots = header.slots;

    uint32_t slot = header.rank != SPOOL_NO_RANK ? header.rank : header.slot;

    intern(&surveyor->present, &slot, sizeof slot, NULL);
    return status;
}

/* Shells and helpers would dilute every mean, so they count only if the run has nothing else, and
 * even then an idle one only if there is no other. */
static void choose_members(struct surveyor *surveyor)
{
    struct survey *survey = surveyor->survey;
    bool any_has_events = false;

    for (size_t i = 0; i < surveyor->candidates.count; i++)
        any_has_events |= surveyor->candidates.items[i].has_events;
    for (size_t i = 0; i < surveyor->candidates.count; i++) {
        const struct candidate *candidate = &surveyor->candidates.items[i];
        bool counts = surveyor->survey->has_kept ? candidate->is_kept
                      : any_has_events           ? candidate->has_events
                                       : !has_successor(surveyor->result, candidate->member.name);

        survey->is_running |= !candidate->member.has_ended &&
                              (counts || candidate->holds_token || !surveyor->survey->has_kept);
        if (counts)
            *ARRAY_ADD(survey->members) = candidate->member;
        else if (candidate->member.has_ended)
            *ARRAY_ADD(survey->helpers) = candidate->member.folder;
        else
            free(candidate->member.folder);
    }
}

static bool lacks_ranks(const struct surveyor *surveyor)
{
    char *path = xasprintf("%s/" SPOOL_SELECTION, surveyor->result);
    char *selection = read_file(path, MAX_SELECTION, NULL);
    bool is_lacking = false;
    uint32_t found;

    for (uint32_t slot = 0; slot < surveyor->slots && !is_lacking; slot++)
        is_lacking = !intern_find(&surveyor->present, &slot, sizeof slot, &found) &&
                     (selection == NULL || ranks_contain(selection, slot));
    free(path);
    free(selection);
    return is_lacking;
}

bool survey_take(struct survey *survey, const char *result, bool is_over, char **error)
{
    struct surveyor surveyor = {.survey = survey, .result = result, .is_over = is_over};
    char *path = xasprintf("%s/" SPOOL_PROCESSES, result);
    DIR *directory = opendir(path);
    const struct dirent *entry;
    bool is_newer = false;

    *survey = (struct survey){.has_job = file_exists(result, SPOOL_JOB)};
    identity_of_self(&surveyor.self);
    while (directory != NULL && (entry = readdir(directory)) != NULL)
        if (entry->d_name[0] != '.')
            is_newer |= look_at(&surveyor, entry->d_name) == HEADER_NEWER;
    if (directory != NULL)
        closedir(directory);
    choose_members(&surveyor);
    survey->lacks_ranks = lacks_ranks(&surveyor);
    free(path);
    free(surveyor.candidates.items);
    intern_free(&surveyor.present);
    if (is_newer) {
        *error = xstrdup("a later release of tprof wrote its spool; finish it with that one");
        survey_free(survey);
    }
    return !is_newer;
}

void survey_free(struct survey *survey)
{
    for (size_t i = 0; i < survey->members.count; i++)
        free(survey->members.items[i].folder);
    for (size_t i = 0; i < survey->helpers.count; i++)
        free(survey->helpers.items[i]);
    free(survey->members.items);
    free(survey->helpers.items);
    *survey = (struct survey){0};
}
