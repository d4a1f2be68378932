/* The rank-to-rank matrix as a picture for the terminal. */
#ifndef TPROF_TOPICS_MPI_HEATMAP_H
#define TPROF_TOPICS_MPI_HEATMAP_H
#include "tools/tprof/topics/mpi/traffic.h"

/* Returns the lines, legend included, to be freed. Beyond 32 ranks a cell stands for several. */
char *heatmap_draw(const mpi_flows *flows, uint32_t rank_count, bool has_colour);

#endif
