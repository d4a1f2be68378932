/* Tests that a call through a Fortran binding is recorded like one from C. */
#include "test/mpi/launch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Builds ./app with `command` and traces it. Returns each rank's calls with their counts and bytes,
 * followed by the matrix. */
static const char *profile_of(const char *mpi, const char *command)
{
    run_ok("rm -rf result && %s", command);
    cr_assert_str_eq(trace_app(mpi, 2, "./app"), "right\n");
    cr_assert_eq(assert_matched("result"), 6);
    return run_ok("tprof mpi --format csv result | cut -d, -f1-3,6- | sort && "
                  "tprof mpi --format csv --table matrix result");
}

TEST_BOTH(fortran_equals_c)
{
    char command[256];

    snprintf(command, sizeof command, "mpicc.%s -g -w " PROGRAMS "/exchange.c -o app", mpi);

    const char *in_c = profile_of(mpi, command);
    long line = (long)number_in(run_ok("grep -n 'call MPI_Allreduce' " PROGRAMS "/exchange.F90"));

    assert_contains(in_c, "\n0,MPI_Comm_size,1,0,0,0");
    assert_contains(in_c, "\n1,MPI_Allreduce,3,24,12,12");
    for (const char **binding = (const char *[]){"MPIF_H", "USE_MPI", "USE_MPI_F08", NULL};
         *binding != NULL; binding++) {
        snprintf(command, sizeof command,
                 "mpifort.%s -g -w -fallow-argument-mismatch -D%s " PROGRAMS "/exchange.F90 -o app",
                 mpi, *binding);

        const char *in_fortran = profile_of(mpi, command);
        json_t *site = find_row(report("mpi result"), "sites", "name", "MPI_Allreduce");

        cr_assert_str_eq(in_fortran, in_c, "%s gives\n%s\nand C\n%s", *binding, in_fortran, in_c);
        /* The adapter unwinds the stack only for the first call at a site. The later calls must get
         * the same site. */
        assert_contains(text_at(site, "file"), "exchange.F90");
        cr_assert_eq(number_at(site, "line"), line);
        cr_assert_eq(number_at(site, "calls"), 6);
    }
}

TEST_BOTH(a_binding_with_a_varying_frame_gives_the_right_sites)
{
    run_ok("mpicc.%s -O2 -fPIC -shared " PROGRAMS "/binding.c -o libbinding.so", mpi);
    run_ok("mpicc.%s -O2 -g " PROGRAMS "/two_paths.c -o app ./libbinding.so", mpi);
    trace_app(mpi, 1, "./app");

    size_t index, barriers = 0;
    json_t *sites = rows_at(report("mpi result"), "sites"), *site;

    json_array_foreach (sites, index, site) {
        if (strcmp(text_at(site, "name"), "MPI_Barrier") == 0) {
            assert_contains(text_at(site, "file"), "two_paths.c");
            cr_assert_eq(number_at(site, "calls"), 100);
            barriers++;
        }
    }
    cr_assert_eq(barriers, 2);
}
