#include "common/base/libraries.h"

#include "common/base/alloc.h"

#include <criterion/criterion.h>

Test(libraries, are_known_by_their_names)
{
    static const struct {
        const char *path;
        enum library_kind kind;
    } cases[] = {
        {"", LIBRARY_NONE},
        {"/lib/libc.so.6", LIBRARY_C},
        {"/lib64/libc-2.28.so", LIBRARY_C},
        {"/lib/libm.so.6", LIBRARY_C},
        {"libmpi_mpifh.so.40", LIBRARY_MPI},
        {"/usr/lib/libfftw3f.so.3", LIBRARY_OTHER},
        {"/usr/lib/libopenblasp-r0.3.21.so", LIBRARY_OTHER},
        {"/usr/bin/python3.11", LIBRARY_INTERPRETER},
        {"/env/site-packages/mpi4py/MPI.so", LIBRARY_PYTHON},
        {"/usr/lib/liblammps.so.0", LIBRARY_NONE},
        {"/home/me/libmodel.so", LIBRARY_NONE},
        {"/home/me/libblast.so", LIBRARY_NONE},
        {"/home/me/libm", LIBRARY_NONE},
        {"/home/libblas.d/solver", LIBRARY_NONE},
        {"/opt/site-built-packages/libsolver.so", LIBRARY_NONE},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_assert_eq(library_kind_of(cases[i].path), cases[i].kind, "%s", cases[i].path);
}
