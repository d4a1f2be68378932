/* All that the merge knows about a run: its processes, their locations and clocks, and the
 * definitions and properties that the archive will have. */
#ifndef TPROF_CONVERT_MERGE_MERGED_RUN_H
#define TPROF_CONVERT_MERGE_MERGED_RUN_H
#include "common/format/core.h"
#include "common/format/process.h"
#include "common/symbols/scopes.h"
#include "common/symbols/symbols.h"
#include "tools/convert/merge/clocks.h"
#include "tools/convert/merge/definitions.h"
#include "tools/convert/merge/filter_patterns.h"
#include "tools/convert/records.h"

/* A thread or a device's queue. */
struct location {
    OTF2_LocationRef ref;
    OTF2_LocationGroupRef group;
    OTF2_StringRef name;
    uint32_t stream; /* for a thread, its tprof_thread_number */
    uint32_t file;   /* its events are in the process folder's file `file`.evt */
    enum spool_stream_kind kind;
    uint64_t events, first_time, last_time;
};

struct process {
    OTF2_LocationGroupRef ref; /* its index in the run; for an MPI rank, the rank */
    char *folder;              /* NULL for a rank that was not recorded */
    struct spool_process header;
    struct records digest;  /* until it is unified; empty if it is to be read again for that */
    uint64_t lost, repairs; /* summed over its locations */
    OTF2_SystemTreeNodeRef host;
    uint32_t clock;                   /* index into the run's clocks */
    ARRAY(struct location) locations; /* by rising stream; the first is the main thread */
    ARRAY(struct location) samples;   /* for samples.otf2; `stream` is that of the sampled thread */
    struct spool_detail detail;       /* which single events it was to keep */
    struct records totals;            /* what its digest says of its totals, if it is summed */
    ARRAY(uint32_t) modules;          /* from its module numbers to those of `struct symbols` */
    ARRAY(uint32_t) maps[OTF2_MAPPING_MAX]; /* from its own ids to the archive's */
};

/* A property of a process, or of one of its locations. */
struct property {
    OTF2_LocationGroupRef group;
    OTF2_LocationRef location; /* or OTF2_UNDEFINED_LOCATION */
    OTF2_StringRef name;
    OTF2_Type type;
    OTF2_AttributeValue value;
};

struct location_group {
    OTF2_StringRef name;
    OTF2_LocationGroupType type;
    OTF2_SystemTreeNodeRef host;
    OTF2_LocationGroupRef creator;
};

struct merged_run {
    ARRAY(struct process) processes; /* the ranks of MPI_COMM_WORLD, then all others */
    uint32_t world_size;             /* 0 without MPI */
    ARRAY(struct clock) clocks;      /* the first gives the archive's time */
    struct definitions definitions;
    struct symbols *symbols;
    struct scopes scopes;
    struct filter_patterns filter;
    struct intern hosts;                 /* host N is system tree node N + 1 */
    ARRAY(struct location_group) groups; /* the processes, then the devices */
    ARRAY(struct property) properties;
    struct intern archive_properties; /* each key is a name, a zero byte and a value */
    uint64_t first_time, last_time;   /* in the archive's time; set by clocks_finish */
    void *family_states[TPROF_FAMILIES];
};

/* Notes that the id `local` in the events of `process` stands for the archive's id `global`. */
void process_map(struct process *process, OTF2_MappingType type, uint32_t local, uint32_t global);
/* Returns what `local` was mapped to, or OTF2_UNDEFINED_UINT32. */
uint32_t process_mapped(const struct process *process, OTF2_MappingType type, uint32_t local);
/* Returns the location of the thread with that tprof_thread_number, or NULL. */
const struct location *process_location(const struct process *process, uint32_t stream);

/* Returns the entry that describes the events of `location` in traces.otf2 or, with `is_samples`,
 * in samples.otf2. NULL if it has no event file there. */
const struct location *process_events(const struct process *process,
                                      const struct location *location, bool is_samples);

/* Whether an archive defines the location. That of the samples leaves out the further threads that
 * have none, since each would cost two files. */
static inline bool process_lists(const struct process *process, const struct location *location,
                                 bool is_samples)
{
    return !is_samples || location == process->locations.items ||
           process_events(process, location, true) != NULL;
}

/* Splits a tprof_code_address: returns its module's number in `struct symbols`, and leaves the
 * address within that module in `*code_address`. */
uint32_t process_module(const struct process *process, uint64_t *code_address);

/* Returns the symbol at a tprof_code_address of `process`. It is valid until merged_run_free. */
const struct symbol *merged_run_symbol(struct merged_run *run, const struct process *process,
                                       uint64_t code_address);

/* Adds a text property, named in common/format/names.h, to `process`. If that is NULL, adds it to
 * the whole archive. */
void merged_run_property(struct merged_run *run, const struct process *process, const char *name,
                         const char *format, ...) __attribute__((format(printf, 4, 5)));

/* Adds a property whose value is a reference to a definition. It belongs to `location` or, if that
 * is NULL, to `process`. */
void merged_run_typed_property(struct merged_run *run, const struct process *process,
                               const struct location *location, const char *name, OTF2_Type type,
                               uint32_t reference);

void merged_run_free(struct merged_run *run);

#endif
