/* The OTF2 attributes of events. A process writes its events with the ids below; the merge maps
 * them to the archive's. */
#ifndef TPROF_CONVERT_ATTRIBUTES_H
#define TPROF_CONVERT_ATTRIBUTES_H
#include "common/format/devices.h"

#include <otf2/otf2.h>

struct definitions;
struct merged_run;
struct process;

enum {
    /* These two have the same ids in the archive. */
    CALLS_ATTRIBUTE,
    CALL_SITE_ATTRIBUTE,

    /* The sizes of a device's commands */
    BYTES_ATTRIBUTE,
    GLOBAL_SIZE_ATTRIBUTE,
    LOCAL_SIZE_ATTRIBUTE = GLOBAL_SIZE_ATTRIBUTE + DEVICE_DIMENSIONS,

    PERIODS_ATTRIBUTE = 14,
    SUMMED_ATTRIBUTE,
    /* I/O. Its ids leave room for more of those above. */
    FETCHED_BYTES_ATTRIBUTE = 16,
    IO_FILE_ATTRIBUTE,
    IO_HANDLE_ATTRIBUTE,
    IO_ERROR_ATTRIBUTE,
    MAPPED_BYTES_ATTRIBUTE,

    /* MPI has the ids from here on: see families/mpi/unrecorded.h. */
    FIRST_MPI_ATTRIBUTE = 24,
};

/* Defines the first two. No other attribute may be defined before them. */
void attributes_define_core(struct definitions *definitions);

/* Defines an attribute of type UINT64, and maps the id `local` of `process` to it. */
void attributes_map(struct merged_run *run, struct process *process, OTF2_AttributeRef local,
                    const char *name, const char *description);

#endif
