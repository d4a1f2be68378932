#include "tools/convert/families/family.h"

#include "tools/convert/families/mpi/events.h"
#include "tools/convert/families/mpi/unify.h"

const struct family mpi_family = {
    .convert_begin = mpi_convert_begin,
    .convert_record = mpi_convert_record,
    .convert_end = mpi_convert_end,
    .unify_begin = mpi_unify_begin,
    .unify_process = mpi_unify_process,
    .unify_end = mpi_unify_end,
    .write_last = mpi_write_definitions,
    .release = mpi_unify_release,
};
