/* Under mpirun, tprof shares out the totals and says what one process says. */
#include "test/long/long.h"

/* Returns the report. */
static const char *assert_same_under_mpirun(const char *arguments)
{
    struct outcome alone = run_expecting(0, "tprof %s", arguments);
    struct outcome shared = run_expecting(0, "mpirun -n 3 tprof %s", arguments);

    cr_assert_str_eq(shared.out, alone.out);
    cr_assert_str_eq(shared.err, alone.err);
    return alone.out;
}

Test(shared_totals, give_the_figures_and_notes_of_one_process)
{
    run_ok("tracecc -O1 -g -fopenmp " LONG_PROGRAMS "/steps.c -o steps\n"
           "OMP_WAIT_POLICY=passive TPROF_DETAIL=none TPROF_DIR=result mpirun -n 2 ./steps 300");
    assert_contains(assert_same_under_mpirun("-s result"), "MPI_Waitall");
    assert_contains(assert_same_under_mpirun("summary --phase solve result"), "work");
}

/* The first of the three processes reads only rank 0, so others find what needs a note. */
Test(shared_totals, give_the_notes_that_another_process_found)
{
    write_text("deep.c", "#include <mpi.h>\n"
                         "static int descend(int left) { return left ? descend(left - 1) : 0; }\n"
                         "int main(void) {\n"
                         "  int rank;\n"
                         "  MPI_Init(0, 0);\n"
                         "  MPI_Comm_rank(MPI_COMM_WORLD, &rank);\n"
                         "  return descend(600 * rank) + MPI_Finalize();\n"
                         "}\n");
    run_ok("tracecc deep.c -o deep\n"
           "TPROF_COLLECT=-threads TPROF_DETAIL=none TPROF_DIR=result mpirun -n 2 ./deep");
    assert_contains(assert_same_under_mpirun("summary result"), "512 deep");
    assert_contains(assert_same_under_mpirun("summary --ranks 1 --from 0.0333 result"), "Rounded");
}
