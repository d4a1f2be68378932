/* A whole run while its processes' digests become one archive. */
#ifndef TPROF_CONVERT_MERGE_MERGED_RUN_H
#define TPROF_CONVERT_MERGE_MERGED_RUN_H
#include "common/format/process.h"
#include "common/symbols/scopes.h"
#include "common/symbols/symbols.h"
#include "tools/convert/merge/clocks.h"
#include "tools/convert/merge/definitions.h"
#include "tools/convert/records.h"

struct location {
    OTF2_LocationRef ref;
    OTF2_LocationGroupRef group;
    OTF2_StringRef name;
    uint32_t stream; /* for a thread, its tprof_thread_number */
    uint32_t file;   /* its events are in this number's .evt file in the process's folder */
    enum spool_stream_kind kind;
    uint64_t events, first_time, last_time;
};

struct process {
    OTF2_LocationGroupRef ref; /* its index in the run; for a rank, the rank */
    char *folder;              /* NULL for a rank that was not recorded */
    struct spool_process header;
    uint64_t lost, repairs; /* summed over its locations */
    OTF2_SystemTreeNodeRef host;
    uint32_t clock;                   /* index into the run's clocks */
    ARRAY(struct location) locations; /* by rising stream; the first is the main thread */
    ARRAY(struct location) samples;   /* those in samples.otf2; `stream` is the thread's */
    ARRAY(uint32_t) modules;          /* its own module numbers to those of `struct symbols` */
    ARRAY(uint32_t) maps[OTF2_MAPPING_MAX];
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
    ARRAY(struct clock) clocks;      /* the first is the archive's own */
    struct definitions definitions;
    struct symbols *symbols;
    struct scopes scopes;
    struct intern hosts;                 /* host N is system tree node N + 1 */
    ARRAY(struct location_group) groups; /* the processes, then the devices */
    ARRAY(struct property) properties;
    struct intern archive_properties; /* each a name, a zero and a value */
    uint64_t first_time, last_time;   /* in the archive's time, after the families' unify_end */
    void *family_states[TPROF_FAMILIES];
};

/* Says that `local` in the events of `process` means `global`. */
void process_map(struct process *process, OTF2_MappingType type, uint32_t local, uint32_t global);
/* What `local` was mapped to, or OTF2_UNDEFINED_UINT32. */
uint32_t process_mapped(const struct process *process, OTF2_MappingType type, uint32_t local);
/* The location of a tprof_thread_number, or NULL. */
const struct location *process_location(const struct process *process, uint32_t stream);

/* Splits a tprof_code_address into the module, for `struct symbols`, and the address in it. */
uint32_t process_module(const struct process *process, uint64_t *code_address);

/* What lies at a tprof_code_address of `process`. It holds as long as the run. */
const struct symbol *merged_run_symbol(struct merged_run *run, const struct process *process,
                                       uint64_t code_address);

/* Sets a property of common/format/names.h on `process`, or on the whole archive if that is NULL.
 */
void merged_run_property(struct merged_run *run, const struct process *process, const char *name,
                         const char *format, ...) __attribute__((format(printf, 4, 5)));

/* A property whose value is a reference, on `location` if that is not NULL. */
void merged_run_typed_property(struct merged_run *run, const struct process *process,
                               const struct location *location, const char *name, OTF2_Type type,
                               uint32_t reference);

void merged_run_free(struct merged_run *run);

#endif
