/* A family is a group of records that belong together, such as MPI's (common/format/kinds.h). This
 * is what the converter needs from each.
 *
 * The convert_ functions run in the first step, which turns one process's spool into event files
 * and a digest. The unify_ and write_ functions run in the second, which merges the digests of all
 * processes. The steps may run in different processes, so the digest is all that passes between
 * them. In a family's folder, events.c has the first step, and unify.c has the second and
 * defines the `struct family`.
 *
 * What libotf2's writers return needs no test (otf2_output.h). Each kind of OTF2 event that a
 * family writes must be listed in merge/rewrite_events.c.
 *
 * A spool may be damaged: check every size, id and count that comes from one. */
#ifndef TPROF_CONVERT_FAMILIES_FAMILY_H
#define TPROF_CONVERT_FAMILIES_FAMILY_H
#include "common/sums/sums.h"
#include "tools/convert/merge/merged_run.h"
#include "tools/convert/process/conversion.h"
#include "tools/convert/process/timeline.h"

/* Any member may be NULL. `state` is what convert_begin or unify_begin returned. */
struct family {
    void *(*convert_begin)(struct conversion *conversion);
    /* Called for each event of this family, one location after the other. */
    void (*convert_record)(void *state, struct timeline *timeline, const struct record *record);
    /* Called after a location's last record, before its time moves on to its end and its open
     * scopes are closed. Locations come in the order of their numbers. */
    void (*convert_thread_end)(void *state, struct timeline *timeline);
    /* For a summed process, these two are called for all its streams before any event is converted.
     * The first comes when a stream's last event has been summed. The second may change the ids in
     * a slice's rows to those that the events have. It gets each stream's whole life as one slice
     * before the next stream is summed, and the shorter slices later. */
    void (*convert_sums_end)(void *state, struct sums *sums, uint32_t thread);
    void (*convert_slice)(void *state, struct totals_slice *slice);
    /* Called where a gap begins (process/stretches.h), before the open scopes are closed. The next
     * records are those of the stream's state at the gap's end (common/format/piece.h). */
    void (*convert_gap)(void *state, struct timeline *timeline);
    /* May add to the digest. Frees `state`. */
    void (*convert_end)(void *state, struct conversion *conversion);

    /* Called when the processes, their locations and their clocks are known. */
    void *(*unify_begin)(struct merged_run *run);
    /* Called for each recorded process. `digest` is freed afterwards. */
    void (*unify_process)(void *state, struct merged_run *run, struct process *process,
                          const struct records *digest);
    /* The last chance to define a string, to map an id or to correct a clock. */
    void (*unify_end)(void *state, struct merged_run *run);
    /* These write the definitions for which `struct definitions` has no table. write_first is
     * called right after the strings, and write_last after all other tables. */
    void (*write_first)(void *state, OTF2_GlobalDefWriter *writer);
    void (*write_last)(void *state, OTF2_GlobalDefWriter *writer);
    /* samples.otf2 has the same regions and lines as traces.otf2. For it, this is called in place
     * of those two. */
    void (*write_samples)(void *state, OTF2_GlobalDefWriter *writer);
    /* Frees the state of the second step. */
    void (*release)(void *state);
};

extern const struct family mpi_family, threads_family, io_family, samples_family, memory_family,
    devices_family;

/* Indexed by enum tprof_family. The core family is NULL: process/core_records.h and
 * merge/core_definitions.h do its work. */
extern const struct family *const families[TPROF_FAMILIES];

#endif
