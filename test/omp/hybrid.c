/* Runs the hybrid example in the way that its README tells a newcomer to. */
#include "test/omp/common.h"

Test(omp_hybrid, example)
{
    json_t *omp;

    run_ok("cp $SRC/examples/hybrid/{Makefile,plate.f90} . && make FC=mpifort && mv plate plain && "
           "make");
    assert_same_run(
        "OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive mpirun -n 2 ./plain 100",
        "OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive TPROF_DIR=run mpirun -n 2 ./plate 100");
    assert_valid("run");
    omp = report("omp run");
    cr_assert_eq(number_at(row_like(omp, "regions", "*react@plate.f90:*"), "calls"), 2 * 100);
    cr_assert_eq(number_at(row_like(omp, "regions", "*conduct@plate.f90:*"), "team_size"), 2);
    cr_assert_lt(number_at(omp, "serial_outside_mpi_s"), number_at(omp, "serial_s"));
    /* MPI's own threads have no location. Pipit takes a group's id for the rank, and tells threads
     * apart by the low half of their ids. */
    cr_assert_str_eq(run_ok("otf2-print -G run/traces.otf2 | awk '$1 == \"LOCATION\" { "
                            "print $2, $NF }' | sort -n"),
                     "0 <0>\n1 <1>\n2 <0>\n3 <1>\n");
    cr_assert_str_eq(run_ok("stat -c %%s plate.checkpoint"), "2097152\n");
}
