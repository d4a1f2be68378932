/* What the converter needs for one family of records, such as MPI's.
 *
 * It works in two steps, possibly in different processes. Converting turns one process's spool
 * into event files, with that process's own ids, and a digest. Assembling reads all digests,
 * unifies the definitions and maps each process's ids to the archive's.
 * A spool may be damaged: check every size, id and count that comes from one. */
#ifndef TPROF_CONVERT_FAMILIES_FAMILY_H
#define TPROF_CONVERT_FAMILIES_FAMILY_H
#include "tools/convert/merge/merged_run.h"
#include "tools/convert/process/conversion.h"
#include "tools/convert/process/timeline.h"

/* Any member may be NULL. `state` is what the step's first function returned. */
struct family {
    void *(*convert_begin)(struct conversion *conversion);
    /* Each record of this family, one thread after the other. */
    void (*convert_record)(void *state, struct timeline *timeline, const struct record *record);
    /* After a location's last record, before its time moves on to its end and what is still open
     * is closed. Locations come by rising number. */
    void (*convert_thread_end)(void *state, struct timeline *timeline);
    /* May add to the digest. Frees `state`. */
    void (*convert_end)(void *state, struct conversion *conversion);

    /* The processes, their locations and their clocks are known by now. */
    void *(*unify_begin)(struct merged_run *run);
    /* Each recorded process in turn. `digest` is freed afterwards. */
    void (*unify_process)(void *state, struct merged_run *run, struct process *process,
                          const struct records *digest);
    /* The last chance to define a string, to map an id or to correct a clock. */
    void (*unify_end)(void *state, struct merged_run *run);
    /* Writes what `struct definitions` has no table for: the first comes right after the strings,
     * the second after everything else. */
    void (*write_first)(void *state, OTF2_GlobalDefWriter *writer);
    void (*write_last)(void *state, OTF2_GlobalDefWriter *writer);
    /* samples.otf2 has the same tables as traces.otf2, and this in place of those two. */
    void (*write_samples)(void *state, OTF2_GlobalDefWriter *writer);
    void (*release)(void *state);
};

extern const struct family mpi_family, threads_family, io_family, samples_family, memory_family,
    devices_family;

/* By enum tprof_family; NULL for one that has no records of its own. */
extern const struct family *const families[TPROF_FAMILIES];

#endif
