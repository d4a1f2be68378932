#include "tools/convert/families/mpi/grid.h"

void grid_read(struct grid *grid, const struct record *record, uint32_t ranks)
{
    const struct spool_dimension *dimensions = (const void *)((const uint32_t *)record->data + 1);
    size_t count = (record->size - sizeof(uint32_t)) / sizeof *dimensions;
    uint64_t points = 1;

    for (size_t i = 0; i < count && points <= ranks; i++)
        points *= dimensions[i].size;
    if (points == ranks && points > 0 && count > 0 && count <= UINT8_MAX)
        *grid = (struct grid){xmemdup(dimensions, count * sizeof *dimensions), count, ranks};
}

/* Ranks fill a grid with the last dimension running fastest. */
static void coordinates_of(const struct grid *grid, uint32_t rank, uint32_t *coordinates)
{
    for (int i = grid->dimension_count - 1; i >= 0; i--) {
        coordinates[i] = rank % grid->dimensions[i].size;
        rank /= grid->dimensions[i].size;
    }
}

void grid_write(const struct grid *grid, OTF2_CommRef comm, OTF2_StringRef name,
                struct grid_ids *next, OTF2_GlobalDefWriter *writer)
{
    const OTF2_StringRef no_name = 0;
    OTF2_CartTopologyRef self = next->topology++;
    OTF2_CartDimensionRef dimensions[UINT8_MAX];
    uint32_t coordinates[UINT8_MAX];

    for (int i = 0; i < grid->dimension_count; i++) {
        dimensions[i] = next->dimension++;
        OTF2_GlobalDefWriter_WriteCartDimension(writer, dimensions[i], no_name,
                                                grid->dimensions[i].size,
                                                grid->dimensions[i].is_periodic != 0);
    }
    OTF2_GlobalDefWriter_WriteCartTopology(writer, self, name, comm, grid->dimension_count,
                                           dimensions);
    for (uint32_t rank = 0; rank < grid->ranks; rank++) {
        coordinates_of(grid, rank, coordinates);
        OTF2_GlobalDefWriter_WriteCartCoordinate(writer, self, rank, grid->dimension_count,
                                                 coordinates);
    }
}
