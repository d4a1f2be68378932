#include "test/advice/scenes.h"

#include <sched.h>

void build_scenes(void)
{
    run_ok("flags=(-O2 -g -fopenmp -fno-optimize-sibling-calls \"$SRC\"/test/advice/programs/*.c)\n"
           "tracecc \"${flags[@]}\" -o built & mpicc \"${flags[@]}\" -o plain; wait $!");
    run_alone();
}

/* The first two CPUs that the test may use. */
static void find_cpus(int cpus[2])
{
    cpu_set_t allowed;
    int found = 0;

    cr_assert_eq(sched_getaffinity(0, sizeof allowed, &allowed), 0);
    for (int cpu = 0; cpu < CPU_SETSIZE && found < 2; cpu++)
        if (CPU_ISSET(cpu, &allowed))
            cpus[found++] = cpu;
    if (found < 2)
        cr_skip_test("this needs two processors");
}

double play(const char *before, const char *launch, const char *command, const char *scene)
{
    int cpus[2];

    find_cpus(cpus);
    return number_in(run_ok("rm -rf result data; cpus=%d,%d\n%s\n"
                            "unset OMPI_MCA_mpi_yield_when_idle\n"
                            "taskset -c $cpus mpirun %s %s %s",
                            cpus[0], cpus[1], before, launch, command, scene));
}

const json_t *play_undisturbed(int ranks, const char *command, const char *scene)
{
    for (int try = 1;; try++) {
        play("", launch_of(ranks), command, scene);

        const json_t *snapshot = report("snapshot result");

        if (try == 6 || length_at(snapshot, "advice") == 0 ||
            find_row(snapshot, "advice", "kind", "cpu_contention") == NULL)
            return snapshot;
    }
}

const char *launch_of(int ranks)
{
    return ranks == 1 ? "-n 1"
                      : "-n 2 sh -c 'exec taskset -c $(echo $0 | cut -d, -f$((PMIX_RANK + 1))) "
                        "\"$@\"' $cpus";
}
