/* A communicator's Cartesian topology, as MPI_Cart_create makes it. */
#ifndef TPROF_CONVERT_FAMILIES_MPI_GRID_H
#define TPROF_CONVERT_FAMILIES_MPI_GRID_H
#include "common/format/mpi.h"
#include "tools/convert/records.h"

#include <otf2/otf2.h>

struct grid {
    struct spool_dimension *dimensions; /* to be freed; NULL if the communicator has no grid */
    uint8_t dimension_count;
    uint32_t ranks;
};

/* Fills `grid` from a SPOOL_MPI_GRID record that has at least its communicator's id. Leaves it as
 * it is unless the record's grid has exactly `ranks` points. */
void grid_read(struct grid *grid, const struct record *record, uint32_t ranks);

/* The archive's next unused ids. */
struct grid_ids {
    OTF2_CartTopologyRef topology;
    OTF2_CartDimensionRef dimension;
};

void grid_write(const struct grid *grid, OTF2_CommRef comm, OTF2_StringRef name,
                struct grid_ids *next, OTF2_GlobalDefWriter *writer);

#endif
